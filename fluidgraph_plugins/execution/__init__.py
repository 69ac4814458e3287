"""Running any batched work: threads, progress, cancelling, checkpoints and Dask."""

from fluidgraph_plugins.cancelling import Cancellation, Cancelled
from fluidgraph_plugins.execution.cluster import DaskExecutor, dask_executor
from fluidgraph_plugins.execution.job import Job, JobOptions, Progress

__all__ = ["Cancellation", "Cancelled", "DaskExecutor", "Job", "JobOptions", "Progress", "dask_executor"]
