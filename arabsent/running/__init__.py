"""Long work: pools of processes, the Dask cluster, progress bars and resuming."""
