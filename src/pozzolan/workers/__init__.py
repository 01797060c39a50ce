"""Where fitting runs: in this process, in local ones, or on a Dask cluster."""
