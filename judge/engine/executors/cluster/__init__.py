"""A Dask cluster as one more executor. Only `executor` and `worker_cache` import Dask."""
