"""What is kept of a batch of judged cases: small enough to send between machines and to save."""

import json
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from fluidgraph_core import Diagnostic, Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.outages import WORSENED, Harm, OutageStudy, Study
from fluidgraph_plugins.reliability.running.bits import Bits, members, pack
from fluidgraph_plugins.reliability.running.recipe import AnyStudy, Timing
from fluidgraph_plugins.reliability.running.repairs import shares_of_repair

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
_TIMES = ("first_harmed", "seconds_harmed", "empty_at")
_RANKED_BY = ("load_hours", "affected_flow", *HARMS, "storage_flow")


class Detail(IntEnum):
    FIGURES = 0
    LOADS = 1
    REPAIRS = 2


@frozen(eq=False)
class Batch:
    """All but the first three are empty unless that much detail was asked for."""

    figures: Figures
    starts: Ints
    """By case: the start at which it is worst, which the figures and `loads` speak of; -1 at an instant."""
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


def batch_size(study: AnyStudy, detail: int) -> int:
    """It depends on the network alone, so that sums over batches round alike however they are run."""
    most = _BATCH_OUTAGES if isinstance(study, OutageStudy) else _BATCH_CASES
    return max(64, min(most, _BATCH_CELLS // max(1, len(study.loads) if detail else 0)))


def worst_first(figures: Figures) -> Ints:
    """Along the first axis: the unsolved, then by undelivered water, then by load-hours."""
    undelivered = figures["undelivered_volume"]
    for stand_in in ("undelivered_flow", "affected_flow"):  # the last, where a solver cannot tell what low loads get
        undelivered = np.where(np.isnan(undelivered), figures[stand_in], undelivered)
    most = (-np.nan_to_num(key) for key in (undelivered, *(figures[name] for name in _RANKED_BY)))
    keys = (figures["supported"], *most, figures["storage_hours"])
    return np.lexsort(keys[::-1], axis=0)


def judge(study: AnyStudy, timing: Timing, failures: Ints, detail: int) -> Batch:
    if isinstance(study, Study):
        return _at_an_instant(study, timing.duration, failures, detail)
    harms = [study.judge(failures, bool(detail), start=start, duration=timing.duration) for start in timing.starts]
    figures = np.stack([harm.figures for harm in harms])
    worst = worst_first(figures)[0]

    def at_worst(tables: Sequence[Any]) -> Any:
        return np.stack(tables)[worst, np.arange(len(failures))]

    batch = Batch(at_worst(list(figures)), np.take(timing.starts, worst), _doubts(harms[0]))
    if not detail:
        return batch
    kinds = [_kinds(study, harm) for harm in harms]
    loads, harmed = at_worst(kinds), np.bitwise_or.reduce([_harmed(each) for each in kinds])
    rows, hurt = members(loads.reshape(len(loads) * len(KINDS), loads.shape[2]))
    tables = {name: at_worst([harm.tables[name] for harm in harms]) for name in _TIMES}
    spells = np.stack([tables[name][rows // len(KINDS), hurt] for name in _TIMES[:2]], axis=1, dtype=np.float32)
    batch = evolve(batch, loads=loads, harmed=harmed, out=harmed, spells=spells, empty_at=tables["empty_at"])
    if detail < Detail.REPAIRS:
        return batch
    shares, unknown = shares_of_repair(study, timing, failures, harms)
    return evolve(batch, shares=shares, unknown=unknown)


def _at_an_instant(study: Study, duration: int | None, failures: Ints, detail: int) -> Batch:
    harm = study.judge(failures, bool(detail))
    figures = harm.figures
    if duration:
        figures["undelivered_volume"] = figures["undelivered_flow"] * duration
        figures["load_hours"] = sum(figures[kind] for kind in HARMS) * (duration / HOUR)
    batch = Batch(figures, np.full(len(failures), -1), _doubts(harm))
    if not detail:
        return batch
    loads, out = _kinds(study, harm), pack(harm.tables["statuses"] >= int(Status.LOW_FLOW))
    loads[~batch.solved], out[~batch.solved] = 0, 0
    return evolve(batch, loads=loads, harmed=_harmed(loads), out=out)


def _doubts(harm: Harm) -> NDArray[np.str_]:
    return np.array([json.dumps([case, each.code, each.message, each.suggestion]) for case, each in harm.warnings], str)


def _kinds(study: AnyStudy, harm: Harm) -> Bits:
    """[case, kind, byte]"""
    grades, stored = harm.tables["grades"], harm.tables["stored"]
    failing = (pack(grades == int(status)) for status in (Status.UNREACHABLE, Status.LOW_PRESSURE, Status.LOW_FLOW))
    return np.stack([*failing, pack(stored) & pack(~study.baseline.stored), pack(grades == WORSENED)], axis=1)


def _harmed(kinds: Bits) -> Bits:
    harmed: Bits = np.bitwise_or.reduce(np.delete(kinds, STORED, axis=1), axis=1)
    return harmed
