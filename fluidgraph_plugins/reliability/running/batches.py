"""What is kept of a batch of judged cases: small enough to send between machines and to save."""

import json
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fluidgraph_core import Diagnostic
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.outages import FIGURES, Cases
from fluidgraph_plugins.outages.doubts import in_doubt
from fluidgraph_plugins.reliability.running.bits import Bits

CASE = np.dtype(
    [
        *((name, FIGURES[name]) for name in FIGURES.names or ()),
        ("earliest_harm", float),  # from any start
        ("earliest_dry", float),
        ("lasts_for", float),  # until the first harm, were a harmless outage to go on
        ("unsolved_starts", np.int32),
        ("start", np.int64),
    ]
)
"""A failure's figures from the start that leaves most undelivered. NaN is null.

Its doubts and its `pressure_rise` are those of any start.
"""
Figures = NDArray[np.void]
"""By case, with the dtype `CASE`."""
KINDS = ("unreachable", "low_pressure", "high_pressure", "low_flow", "on_storage", "worsened")
"""The figures that count loads."""
STORED = KINDS.index("on_storage")
HARMS = tuple(kind for kind in KINDS if kind != "on_storage")

_NOTHING: Any = np.empty(0)
_BATCH_FAILURES = 1_000_000
_RANKED_BY = ("load_hours", "affected_flow", *HARMS, "storage_flow")


class Detail(IntEnum):
    FIGURES = 0
    LOADS = 1
    SETS = 2
    REPAIRS = 3


@frozen(eq=False)
class Request:
    cases: Cases
    detail: int

    def __len__(self) -> int:
        return len(self.cases)


@frozen(eq=False)
class Batch:
    """All but the first two are empty unless that much detail was asked for."""

    figures: Figures
    doubts: NDArray[np.str_]
    """`Harm.warnings` as JSON, so that a batch is nothing but arrays."""
    critical: Flags = _NOTHING
    """[case, critical load]: whether it is harmed."""
    loads: Bits = _NOTHING
    """[case, kind, byte]: the loads behind each count."""
    lost: Bits = _NOTHING
    worsened: Bits = _NOTHING
    out: Bits = _NOTHING
    """[case, byte]: those that some start puts out of service, makes worse, and has `Evaluator.out_of_service`."""
    services_out: Flags = _NOTHING
    services_stored: Flags = _NOTHING
    """[case, service]: whether some start has it out, and whether at an instant it is newly left on tanks alone."""
    spells: NDArray[np.float32] = _NOTHING
    """Over time, for each member of `loads` in turn: when it is first harmed and for how long, and the same for dry."""
    empty_at: Floats = _NOTHING
    """[case, tank]"""
    shares: NDArray[np.float32] = _NOTHING
    unknown: Floats = _NOTHING
    """These two are those of `Repairs.shares`."""

    @property
    def solved(self) -> Flags:
        """From every start."""
        solved: Flags = self.figures["unsolved_starts"] == 0
        return solved

    def warnings(self) -> Iterator[tuple[int, Diagnostic]]:
        for case, code, message, suggestion in map(json.loads, self.doubts.tolist()):
            yield case, Diagnostic(code, "warning", message, suggestion=suggestion)


def padded(cases: Sequence[Sequence[int]], most: int) -> Iterator[Ints]:
    """Tables of cases that come longest first, each of a bounded size."""
    first = 0
    while first < len(cases):
        width = max(1, len(cases[first]))
        some = cases[first : first + max(1, min(most, _BATCH_FAILURES // width))]
        yield np.array([[*case, *[-1] * (width - len(case))] for case in some], np.int64)
        first += len(some)


def worst_first(figures: Figures) -> Ints:
    """Along the first axis: the unsolved, then by undelivered water, then by load-hours, then those in doubt."""
    undelivered = figures["undelivered_volume"]
    for stand_in in ("undelivered_flow", "affected_flow"):  # the last, where a solver cannot tell what low loads get
        undelivered = np.where(np.isnan(undelivered), figures[stand_in], undelivered)
    most = (-np.nan_to_num(key) for key in (undelivered, *(figures[name] for name in _RANKED_BY)))
    keys = (figures["supported"], *most, figures["storage_hours"], ~in_doubt(figures))
    return np.lexsort(keys[::-1], axis=0)
