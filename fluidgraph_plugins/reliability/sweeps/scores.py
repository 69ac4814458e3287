"""The figures by which sweeps are compared."""

from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.running.batches import HARMS
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.studies import Scores
from fluidgraph_plugins.studies.results import Data, is_judged, number, unsolved_total


def case_scores(data: Data, are_sections: bool) -> Scores:
    """Combinations are counted but not summed: which of them are listed depends on what their parts do.

    What the study's own verdict excuses is not counted as harmful, but the water that it loses is summed.
    """
    cases = {tuple(map(str, case["failed"])): case for case in data["cases"]}
    solved = {failed: case for failed, case in cases.items() if case["supported"]}
    if any(case["affected_flow"] is None for case in solved.values()):
        raise KeyError("affected_flow")
    kinds = (*HARMS, *(() if data.get("starts") else ["on_storage"]))
    excused = {failed for failed, case in solved.items() if case.get("load_only") or case.get("tolerated")}
    harmful = {
        failed
        for failed, case in solved.items()
        if failed not in excused and any(number(case.get(kind)) for kind in kinds)
    }
    singles = [failed for failed in cases if len(failed) == 1 or are_sections]
    columns = (
        Column("undelivered_volume", _("Undelivered"), "volume"),
        Column("undelivered_flow", _("Undelivered flow"), "flow"),
        Column("load_hours", _("Load-hours"), "number"),
        Column("affected_flow", _("Demand affected"), "flow"),
    )
    measures = [
        (column, {failed: number(case.get(column.key)) for failed, case in cases.items()})
        for column in columns
        if all(case.get(column.key) is not None for case in solved.values())
    ]
    combinations = len(harmful.difference(singles)) if data.get("order", 1) > 1 else None
    totals = [
        *((column, sum(values[failed] or 0.0 for failed in singles)) for column, values in measures),
        (Column("harmful", _("Harmful cases"), "count"), len(harmful.intersection(singles))),
        (Column("harmful_combinations", _("Harmful combinations"), "count"), combinations),
        unsolved_total(len(cases) - len(solved)),
    ]
    if cases and not solved:
        totals = totals[-1:]
    element = Column("failed", _("Failed"), element="either")
    passes = bool(data.get("passes", not harmful and len(solved) == len(cases) and is_judged(data)))
    unlisted = None if are_sections else 0.0  # an element that is not there does no harm
    return Scores(totals, element, measures, passes, False, is_judged(data), unlisted, are_sections)
