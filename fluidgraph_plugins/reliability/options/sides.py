"""One side of a comparison, read from a study's JSON, so that saved results serve as well as fresh ones."""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any

from attrs import evolve, frozen

from fluidgraph_core.language import _
from fluidgraph_plugins.reporting import Column

Data = Mapping[str, Any]
Values = Mapping[tuple[str, ...], float | None]
Figures = Sequence[tuple[Column, float | None]]
_DOUBTS = {"unrated_loads", "unjudged_loads", "missing_rules", "no_loads"}


@frozen
class Side:
    study: str
    totals: Figures
    """The most telling first."""
    element: Column
    measures: Sequence[tuple[Column, Values]]
    """By element, the most telling first. None is unsolved."""
    passes: bool
    more_is_better: bool = False
    is_judged: bool = True
    """False where it has no loads or some are not judged, so that its totals may be too low."""

    def if_unlisted(self, ids: tuple[str, ...]) -> float | None:
        """An element that is not there does no harm. Of a combination, a segment or a hydrant, nothing is known."""
        return 0.0 if self.study in ("sweep", "risk") and len(ids) == 1 else None


def side_of(data: Data) -> Side | None:
    """None for a kind of result that has no options. It raises whatever a damaged one makes it raise."""
    reader = next((reader for key, reader in _READERS.items() if key in data), None)
    if reader is None:
        return None
    side, doubts = reader(data), {warning["code"] for warning in data.get("warnings", ())} & _DOUBTS
    if side.study == "fireflow":
        return side
    return evolve(side, passes=bool(data.get("passes", side.passes and not doubts)), is_judged=not doubts)


def _sweep(data: Data) -> Side:
    """Combinations are counted but not summed: which of them are listed depends on what their parts do."""
    study = "segments" if "concurrently_maintainable" in data else "sweep"
    cases = {tuple(map(str, case["failed"])): case for case in data["cases"]}
    solved = {failed: case for failed, case in cases.items() if case["supported"]}
    if any(case["affected_flow"] is None for case in solved.values()):
        raise KeyError("affected_flow")
    kinds = ("unreachable", "low_pressure", "low_flow", "worsened", *(() if data.get("starts") else ["on_storage"]))
    harmful = {failed for failed, case in solved.items() if any(_number(case.get(kind)) for kind in kinds)}
    singles = [failed for failed in cases if len(failed) == 1 or study == "segments"]
    columns = (
        Column("undelivered_volume", _("Undelivered"), "volume"),
        Column("undelivered_flow", _("Undelivered flow"), "flow"),
        Column("load_hours", _("Load-hours"), "number"),
        Column("affected_flow", _("Demand affected"), "flow"),
    )
    measures = [
        (column, {failed: _number(case.get(column.key)) for failed, case in cases.items()})
        for column in columns
        if all(case.get(column.key) is not None for case in solved.values())
    ]
    combinations = len(harmful.difference(singles)) if data.get("order", 1) > 1 else None
    totals = [
        *((column, sum(values[failed] or 0.0 for failed in singles)) for column, values in measures),
        (Column("harmful", _("Harmful cases"), "count"), len(harmful.intersection(singles))),
        (Column("harmful_combinations", _("Harmful combinations"), "count"), combinations),
        _unsolved(len(cases) - len(solved)),
    ]
    if cases and not solved:
        totals = totals[-1:]
    element = Column("failed", _("Failed"), element="either")
    return Side(study, totals, element, measures, not harmful and len(solved) == len(cases))


def _risk(data: Data) -> Side:
    title = _("Load-hours a year") if data["counts"] == "loads" else _("Customer-hours a year")
    hours = Column("customer_hours_per_year", title, "number")
    volume = Column("undelivered_volume_per_year", _("Undelivered a year"), "volume")
    links = data["links"]
    reaching = sum(bool(link["critical_loads"]) for link in links) if any(link["supported"] for link in links) else None
    critical = Column("critical_links", _("Links that harm critical loads"), "count"), reaching
    unsolved = sum(link["supported"] is False for link in links)
    return Side(
        "risk",
        [*((column, _number(data[column.key])) for column in (hours, volume)), critical, _unsolved(unsolved)],
        Column("link_id", _("Link"), element="link"),
        [(hours, {(str(link["link_id"]),): _number(link[hours.key]) for link in links})],
        all(link["supported"] and not link["customer_hours"] for link in links),
    )


def _fire_flow(data: Data) -> Side:
    hydrants, available = data["hydrants"], Column("available_flow", _("Available flow"), "flow")
    flows: Values = {(str(hydrant["node_id"]),): _number(hydrant["available_flow"]) for hydrant in hydrants}
    known = [flow for flow in flows.values() if flow is not None]
    verdicts = [hydrant["passes"] for hydrant in hydrants if hydrant["passes"] is not None]
    unsolved = sum(not hydrant["supported"] for hydrant in hydrants)
    totals = [
        (Column("failing", _("Hydrants that fail"), "count"), verdicts.count(False) if verdicts else None),
        (Column("least_flow", _("Least available flow"), "flow"), min(known, default=None)),
        (Column("median_flow", _("Median available flow"), "flow"), median(known) if known else None),
        _unsolved(unsolved),
    ]
    element = Column("node_id", _("Hydrant"), element="node")
    return Side("fireflow", totals, element, [(available, flows)], data["passes"], more_is_better=True)


_READERS: dict[str, Callable[[Data], Side]] = {
    "cases": _sweep,
    "customer_hours_per_year": _risk,
    "hydrants": _fire_flow,
}
"""By a key that only that study's result has."""


def _unsolved(count: int) -> tuple[Column, float]:
    return Column("unsolved", _("Unsolved"), "count"), count


def _number(value: Any) -> float | None:
    if value is not None and (isinstance(value, bool) or not math.isfinite(value)):
        raise TypeError(value)
    return None if value is None else float(value)
