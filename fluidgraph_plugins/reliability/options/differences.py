"""What an option changes for the loads, and what it builds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fluidgraph_core import AnalysisResult
from fluidgraph_core.language import _
from fluidgraph_plugins.clock import HOUR
from fluidgraph_plugins.reporting import Column, Report
from fluidgraph_plugins.reporting.maps import Annotation, Effect

_SOLVER_NOISE = 1e-3


def differ(first: float | None, other: float | None) -> bool:
    if first is None or other is None:
        return first is not other
    return abs(other - first) > _SOLVER_NOISE * max(abs(first), abs(other))


def harm_by_load(reports: Sequence[Report]) -> tuple[Column, dict[str, list[float]]] | None:
    """For each load that differs, what all the cases of each option do to it. None where they name no loads."""
    sides = [list(_effects(report)) for report in reports]
    effects = [effect for side in sides for effect in side]
    if not effects or not all(effect.loads for effect in effects):
        return None
    timed = all(len(effect.lasts) for effect in effects)
    totals: list[Counter[str]] = [Counter() for _side in sides]
    for total, side in zip(totals, sides, strict=True):
        for effect in side:
            amounts = [seconds / HOUR for seconds in effect.lasts] if timed else [1.0] * len(effect.loads)
            total.update(dict(zip(effect.loads, amounts, strict=True)))
    rows = {load: [float(total[load]) for total in totals] for each in totals for load in each}
    changed = [load for load, (first, *others) in rows.items() if any(differ(first, other) for other in others)]
    changed.sort(key=lambda load: min(rows[load]) - max(rows[load]))
    column = Column("load_harm", _("Hours out over all failures"), "hours")
    column = column if timed else Column("load_harm", _("Failures that harm it"), "count")
    return column, {load: rows[load] for load in changed}


def _effects(report: Report) -> Iterator[Effect]:
    for case in (report.map().cases or ()) if report.map else ():
        if not case.excused:
            yield from (effect for effect in case.effects if effect.count and effect.mark != "on_storage")


def new_elements(first: AnalysisResult, other: AnalysisResult, option: str) -> Iterator[Annotation]:
    """What the other option builds, opens or replaces with another size."""
    for reference, values in other.changes.items():
        if values != first.changes.get(reference) and (
            values.get("proposed") is False or values.get("state") == "open" or "diameter" in values
        ):
            yield Annotation("new", [reference], reference, _("new in {option}").format(option=option))
