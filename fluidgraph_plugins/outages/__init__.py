"""Judging batches of failure cases: what sweeps and reliability studies build on."""

from fluidgraph_plugins.outages.harm import Baseline, BatchJudge, Harm, Judge, harm_of
from fluidgraph_plugins.outages.study import Study

__all__ = ["Baseline", "BatchJudge", "Harm", "Judge", "Study", "harm_of"]
