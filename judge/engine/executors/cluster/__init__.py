"""Run jobs on a Dask cluster. Only `executor` and `worker_cache` import Dask."""
