"""A Dask cluster as one more executor. Only `executor` and `depot` import Dask."""
