"""Comparing pipelines on labelled data."""

from arabsent.jobs.benchmark.comparing import benchmark
from arabsent.jobs.benchmark.pipelines import grid_of_pipelines

__all__ = ["benchmark", "grid_of_pipelines"]
