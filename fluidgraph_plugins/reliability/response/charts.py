"""The tanks, and who is out, with a plan and without it."""

import numpy as np

from fluidgraph_core import Status
from fluidgraph_core.arrays import Floats, Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.response.plans import Consequences, ResponsePlan
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.reporting.charts import Chart

_MOST_TANKS = 3


def out_chart(without: Consequences, plan: ResponsePlan | None) -> Chart:
    times, customers = _times(without, plan), without.run.basis.customers

    def out(each: Consequences) -> list[float]:
        run = each.run
        harmed = run.basis.marked(each.harmed) * (1.0 if customers is None else customers)
        steps = np.maximum(np.searchsorted(run.trace.times, times, "right") - 1, 0)
        return list(((run.trace.statuses[steps] >= Status.LOW_FLOW) @ harmed).tolist())

    lines = {_("If nobody acts"): out(without)} | ({_("With the plan"): out(plan)} if plan else {})
    up = Column("out", _("Loads out") if customers is None else _("Customers out"), "count")
    return _chart(without, plan, times, up, lines, stepped=True)


def tank_chart(without: Consequences, plan: ResponsePlan | None) -> Chart:
    """Of the tanks that the plan changes most, or else of those that fall furthest."""
    times = _times(without, plan)

    def levels(each: Consequences) -> Floats:
        return np.array([np.interp(times, each.run.trace.times, column) for column in each.run.trace.levels.T])

    before = levels(without)
    after = levels(plan) if plan else before[:, :1]
    lines = {}
    for tank in np.argsort(-np.abs(after - before).max(axis=1), kind="stable")[:_MOST_TANKS].tolist():
        id = without.run.tanks[tank].node_id
        lines[_("{id}, if nobody acts").format(id=id)] = before[tank].tolist()
        lines |= {_("{id}, with the plan").format(id=id): after[tank].tolist()} if plan else {}
    return _chart(without, plan, times, Column("level", _("Level"), "length"), lines)


def _times(without: Consequences, plan: ResponsePlan | None) -> Ints:
    times = np.union1d(without.run.trace.times, (plan or without).run.trace.times)
    kept: Ints = times[(times >= without.run.start) & (times <= without.run.trace.times[-1])]
    return kept


def _chart(
    without: Consequences,
    plan: ResponsePlan | None,
    times: Ints,
    up: Column,
    lines: dict[str, list[float]],
    stepped: bool = False,
) -> Chart:
    run, marks = without.run, {action.time: _("Act") for action in (plan.actions if plan else ())}
    bands = [(run.start, run.start + run.duration, _("Outage"))] if run.incident else []
    across = Column("time", _("Time"), "time")
    return Chart(across, up, times.tolist(), lines, bands=bands, marks=[*marks.items()], stepped=stepped)
