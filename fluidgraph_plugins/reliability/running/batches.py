"""What is kept of a batch of judged cases: small enough to send between machines and to save."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fluidgraph_core import Status
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.outages import Baseline, Study
from fluidgraph_plugins.reliability.running.bits import Bits, pack

Tallies = NDArray[np.void]
TALLY = np.dtype(
    [
        ("supported", bool),
        ("unreachable", np.int32),
        ("low_pressure", np.int32),
        ("low_flow", np.int32),
        ("affected_flow", float),
        ("on_storage", np.int32),
        ("storage_flow", float),
        ("storage_hours", float),
    ]
)
FAILING = (Status.UNREACHABLE, Status.LOW_PRESSURE, Status.LOW_FLOW)
STORED = len(FAILING)
"""The kinds of harm are the failing statuses and then, at this index, supply from storage alone."""

_BATCH_CASES = 1024
_BATCH_CELLS = 4_000_000


@frozen(eq=False)
class Batch:
    tallies: Tallies
    """By case: the columns of `Harm`, zero where it is unsolved."""
    loads: Bits
    """[case, kind, byte]: the loads that suffer each kind of harm, newly or not. No bytes unless asked for."""

    @property
    def solved(self) -> Flags:
        return self.tallies["supported"]

    @property
    def failing(self) -> Bits:
        return any_status(self.loads)


def any_status(loads: Bits) -> Bits:
    """[case, byte]: the loads in any of the failing statuses."""
    failing: Bits = np.bitwise_or.reduce(loads[:, :STORED], axis=1)
    return failing


def batch_size(study: Study, detailed: bool) -> int:
    """It depends on the network alone, so that sums over batches round alike however they are run."""
    loads = len(study.baseline.statuses) if detailed else 0
    return max(64, min(_BATCH_CASES, _BATCH_CELLS // max(1, loads)))


def judge(study: Study, failures: Ints, detailed: bool) -> Batch:
    harm = study.judge(failures, detailed)
    tallies = np.empty(len(failures), TALLY)
    for name in TALLY.names or ():
        tallies[name] = harm.figures[name]
    tallies[~harm.figures["supported"]] = 0
    if harm.statuses is None or harm.stored is None:
        return Batch(tallies, np.empty((len(failures), STORED + 1, 0), np.uint8))
    loads = np.stack([*(pack(harm.statuses == int(status)) for status in FAILING), pack(harm.stored)], axis=1)
    loads[~harm.figures["supported"]] = 0
    return Batch(tallies, loads)


def unharmed(baseline: Baseline) -> Bits:
    """[kind, byte]: the loads to which each kind of harm would be new."""
    return pack(np.array([*(baseline.statuses < status for status in FAILING), ~baseline.stored]))
