"""Sentences for a report's `assumptions` that every kind of result shares."""

from collections.abc import Sequence

from fluidgraph_core import AnalysisResult, LoadResult
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.clock import time_text
from fluidgraph_plugins.reporting.changes import scenario_assumed
from fluidgraph_plugins.reporting.outlook import outlook_assumed


def assumptions_of(analysis: AnalysisResult) -> list[str]:
    stated = [
        instant_assumed(analysis.time, analysis.clock_start),
        *outlook_assumed(analysis),
        marks_assumed(analysis.loads),
    ]
    if maximums := [load.max_pressure for load in analysis.loads if load.max_pressure is not None]:
        stated.append(maximums_assumed(maximums))
    if analysis.demand_model:
        stated.append(demand_assumed(analysis.demand_model))
    return [*stated, *scenario_assumed(analysis)]


def instant_assumed(seconds: float, clock_start: float = 0.0) -> str:
    return _("Time: one instant, {time} from the start.").format(time=time_text(seconds, clock_start))


def marks_assumed(loads: Sequence[LoadResult]) -> str:
    return pressures_assumed([load.min_pressure for load in loads if not load.is_exchanger], len(loads))


def pressures_assumed(minimums: Sequence[float | None], loads: int) -> str:
    """`minimums` are those of the loads that are not exchangers."""
    if loads and not minimums:
        return _("Pass marks: each exchanger's minimum flow.")
    stated = [minimum for minimum in minimums if minimum is not None]
    if not stated:
        return _("Pass mark: none, so pressure is not judged.")
    low, high = kilopascals(min(stated)), kilopascals(max(stated))
    marks = _("Pass mark: {mark}.") if low == high else _("Pass marks: each load's own, from {mark} to {high}.")
    lacking = _("Loads that have none: {count:,}.").format(count=len(minimums) - len(stated))
    return sentences([marks.format(mark=low, high=high), lacking if len(stated) < len(minimums) else None])


def maximums_assumed(maximums: Sequence[float]) -> str:
    if not maximums:
        return _("High pressure: not judged; --max-pressure sets a mark for it.")
    low, high = kilopascals(min(maximums)), kilopascals(max(maximums))
    marks = (
        _("High pressure: above {mark}.")
        if low == high
        else _("High pressure: each load's own, from {mark} to {high}.")
    )
    return marks.format(mark=low, high=high)


def demand_assumed(model: str) -> str:
    if model == "fixed":
        return _("Demand: fixed. Each load draws it in full, whatever the pressure.")
    return _("Demand: pressure-driven. A load that is short of pressure draws less.")


def elements_assumed(tried: Sequence[str], partial: bool, with_groups: bool = False) -> str:
    """`partial` says that the user chose them."""
    if partial:
        return _("Tried: only {ids}.").format(ids=listing(tried))
    if with_groups:
        return _("Tried: every group, and every link and source that can be in service ({count:,}).").format(
            count=len(tried)
        )
    return _("Tried: every link and source that can be in service ({count:,}).").format(count=len(tried))
