"""What is kept of a batch of judged cases: small enough to send between machines and to save."""

import json
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from fluidgraph_core import Diagnostic, Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.outages import WORSENED, Cases, Evaluator, Harm
from fluidgraph_plugins.reliability.running.bits import Bits, members, pack
from fluidgraph_plugins.reliability.running.repairs import shares_of_repair
from fluidgraph_plugins.reliability.running.timing import Timing

Figures = NDArray[np.void]
"""By case, with the dtype `outages.FIGURES`."""
KINDS = ("unreachable", "low_pressure", "low_flow", "on_storage", "worsened")
"""The figures that count loads."""
STORED = KINDS.index("on_storage")
HARMS = tuple(kind for kind in KINDS if kind != "on_storage")

_NOTHING: Any = np.empty(0)
_BATCH_CASES = 1024
_BATCH_OUTAGES = 256
_BATCH_CELLS = 4_000_000
_BATCH_FAILURES = 1_000_000
_TIMES = ("first_harmed", "seconds_harmed", "empty_at")
_RANKED_BY = ("load_hours", "affected_flow", *HARMS, "storage_flow")


class Detail(IntEnum):
    FIGURES = 0
    LOADS = 1
    REPAIRS = 2


@frozen(eq=False)
class Request:
    cases: Cases
    detail: int

    def __len__(self) -> int:
        return len(self.cases)


@frozen(eq=False)
class Batch:
    """All but the first three are empty unless that much detail was asked for."""

    figures: Figures
    starts: Ints
    """By case: the start at which it is worst, which the figures and `loads` speak of."""
    doubts: NDArray[np.str_]
    """`Harm.warnings` as JSON, so that a batch is nothing but arrays."""
    loads: Bits = _NOTHING
    """[case, kind, byte]: the loads behind each count."""
    harmed: Bits = _NOTHING
    """[case, byte]: those that are harmed, at any start."""
    out: Bits = _NOTHING
    """[case, byte]: over time the same, and at an instant all that are out of service, newly or not."""
    spells: NDArray[np.float32] = _NOTHING
    """Over time, for each member of `loads` in turn: when it is first harmed, and for how long."""
    empty_at: Floats = _NOTHING
    """[case, tank]"""
    shares: NDArray[np.float32] = _NOTHING
    unknown: Floats = _NOTHING
    """These two are those of `shares_of_repair`."""

    @property
    def solved(self) -> Flags:
        return self.figures["supported"]

    def warnings(self) -> Iterator[tuple[int, Diagnostic]]:
        for case, code, message, suggestion in map(json.loads, self.doubts.tolist()):
            yield case, Diagnostic(code, "warning", message, suggestion=suggestion)


def batch_size(evaluator: Evaluator, detail: int) -> int:
    """It depends on the network alone, so that sums over batches round alike however they are run."""
    most = _BATCH_OUTAGES if evaluator.over_time else _BATCH_CASES
    return max(64, min(most, _BATCH_CELLS // max(1, len(evaluator.loads) if detail else 0)))


def padded(cases: Sequence[Sequence[int]], most: int) -> Iterator[Ints]:
    """Tables of cases that come longest first, each of a bounded size."""
    first = 0
    while first < len(cases):
        width = max(1, len(cases[first]))
        some = cases[first : first + max(1, min(most, _BATCH_FAILURES // width))]
        yield np.array([[*case, *[-1] * (width - len(case))] for case in some], np.int64)
        first += len(some)


def worst_first(figures: Figures) -> Ints:
    """Along the first axis: the unsolved, then by undelivered water, then by load-hours."""
    undelivered = figures["undelivered_volume"]
    for stand_in in ("undelivered_flow", "affected_flow"):  # the last, where a solver cannot tell what low loads get
        undelivered = np.where(np.isnan(undelivered), figures[stand_in], undelivered)
    most = (-np.nan_to_num(key) for key in (undelivered, *(figures[name] for name in _RANKED_BY)))
    keys = (figures["supported"], *most, figures["storage_hours"])
    return np.lexsort(keys[::-1], axis=0)


def judge(shared: tuple[Evaluator, Timing], request: Request) -> dict[str, Any]:
    """The arrays of a `Batch`."""
    (evaluator, timing), cases, detail = shared, request.cases, request.detail
    starts = timing.starts or (0,)
    harms = [evaluator.evaluate(cases.timed(start), bool(detail)) for start in starts]
    figures = np.stack([harm.figures for harm in harms])
    worst = worst_first(figures)[0] if len(starts) > 1 else np.zeros(len(cases), np.int64)

    def at_worst(tables: Sequence[Any]) -> Any:
        return np.stack(tables)[worst, np.arange(len(cases))] if len(tables) > 1 else tables[0]

    found = {"figures": at_worst(list(figures)), "starts": np.take(starts, worst), "doubts": _doubts(harms[0])}
    if not detail:
        return found
    kinds = [_kinds(evaluator, harm) for harm in harms]
    found["loads"] = loads = at_worst(kinds)
    found["harmed"] = np.bitwise_or.reduce([_harmed(each) for each in kinds])
    found["out"] = np.bitwise_or.reduce([pack(evaluator.out_of_service(harm)) for harm in harms])
    if harms[0].first_harmed is not None:
        rows, hurt = members(loads.reshape(len(loads) * len(KINDS), loads.shape[2]))
        tables = {name: at_worst([harm.tables[name] for harm in harms]) for name in _TIMES}
        found["spells"] = np.stack([tables[name][rows // len(KINDS), hurt] for name in _TIMES[:2]], 1, dtype=np.float32)
        found["empty_at"] = tables["empty_at"]
        if detail >= Detail.REPAIRS:
            found["shares"], found["unknown"] = shares_of_repair(evaluator, timing, cases, harms)
    return found


def _doubts(harm: Harm) -> NDArray[np.str_]:
    return np.array([json.dumps([case, each.code, each.message, each.suggestion]) for case, each in harm.warnings], str)


def _kinds(evaluator: Evaluator, harm: Harm) -> Bits:
    """[case, kind, byte]"""
    grades, stored = harm.tables["grades"], harm.tables["stored"]
    failing = (pack(grades == int(status)) for status in (Status.UNREACHABLE, Status.LOW_PRESSURE, Status.LOW_FLOW))
    return np.stack([*failing, pack(stored) & pack(~evaluator.baseline.stored), pack(grades == WORSENED)], axis=1)


def _harmed(kinds: Bits) -> Bits:
    harmed: Bits = np.bitwise_or.reduce(np.delete(kinds, STORED, axis=1), axis=1)
    return harmed
