"""A plan of action, with the figures of its own run."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from attrs import asdict, evolve, field, frozen

from fluidgraph_core import Doubt, Network
from fluidgraph_core.arrays import nullable
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.outages import Cases, Harm
from fluidgraph_plugins.outages.doubts import doubts_of
from fluidgraph_plugins.reliability.response.candidates import Verb
from fluidgraph_plugins.reliability.response.planner import Plan, Planner
from fluidgraph_plugins.reporting.doubts import doubt_sentences
from fluidgraph_plugins.segments.valves import Valve
from fluidgraph_plugins.simulation import SimulationResult
from fluidgraph_plugins.simulation.basis import NAMED
from fluidgraph_plugins.simulation.rows import in_order_of_harm


@frozen
class PlannedAction:
    """`time` and `latest` are seconds of the run, and `after` and `latest_after` the same from the outage's start."""

    text: str
    """As `--action` takes it."""
    element: str
    action: Verb
    time: int
    latest: int
    after: int
    latest_after: int
    words: str


@frozen(kw_only=True)
class Consequences:
    """Of a failure, with some actions or none."""

    run: SimulationResult = field(repr=False)
    supported: bool
    undelivered_volume: float | None
    lost_volume: float | None
    first_harm: float | None
    first_dry: float | None
    customer_hours: float | None
    customers: float | None
    harmed: tuple[str, ...]
    """The earliest first."""
    critical_loads: tuple[str, ...]
    pressure_rise: float | None
    doubts: tuple[Doubt, ...]
    """Those that normal running does not have."""

    def to_dict(self) -> dict[str, Any]:
        return as_json(self)


@frozen(kw_only=True)
class ResponsePlan(Consequences):
    actions: tuple[PlannedAction, ...]
    newly_harmed: tuple[str, ...]
    drawbacks: tuple[str, ...]
    """Sentences on why it is offered only after the plans that have none."""


def as_json(rows: Any) -> dict[str, Any]:
    def listed(_owner: object, _field: object, value: object) -> object:
        return list(value) if isinstance(value, tuple) else value

    return asdict(rows, filter=lambda attribute, _value: attribute.name != "run", value_serializer=listed)


def consequences_of(run: SimulationResult) -> Consequences:
    harmed = in_order_of_harm(run.loads)
    counted, figures = run.basis.counted(id for _time, id in harmed), run.trace.figures
    return Consequences(
        run=run,
        supported=run.supported,
        undelivered_volume=run.undelivered_volume,
        lost_volume=run.lost_volume,
        first_harm=run.first_harm,
        first_dry=run.first_dry,
        customer_hours=nullable(figures["customer_hours"])[0],
        customers=counted["customers"],
        harmed=tuple(id for _time, id in harmed),
        critical_loads=tuple(counted["critical_loads"]),
        pressure_rise=nullable(figures["pressure_rise"])[0],
        doubts=doubts_of(figures, run.situation.network.graph.references)[0],
    )


def planned_actions(
    network: Network, plan: Plan, latest: Sequence[int], start: int, valves: Sequence[Valve]
) -> tuple[PlannedAction, ...]:
    """The most urgent first."""
    actions = (
        PlannedAction(
            text=each.text(network),
            element=network.graph.references[each.element],
            action=each.verb,
            time=start + each.delay,
            latest=start + last,
            after=each.delay,
            latest_after=last,
            words=each.words(network, valves),
        )
        for each, last in zip(plan, latest, strict=True)
    )
    return tuple(sorted(actions, key=lambda action: (action.time, action.latest)))


def drawbacks_of(planner: Planner, case: Cases, harm: Harm) -> tuple[str, ...]:
    judge, evaluator = planner.judge, planner.judge.evaluator
    on_loads = (
        sentence.format(loads=listing([*compress(evaluator.load_ids, flags[0].tolist())], NAMED))
        for flags, sentence in (
            (judge.critical_dried(harm), _("It leaves critical loads dry that would have had water: {loads}.")),
            (judge.too_high(case, harm), _("It takes these loads above their highest allowed pressure: {loads}.")),
        )
        if np.any(flags)
    )
    return *on_loads, *doubt_sentences(doubts_of(harm.figures, evaluator.network.graph.references)[0])


def plan_of(
    planner: Planner,
    without: SimulationResult,
    plan: Plan,
    latest: Sequence[int],
    has_drawback: bool,
    valves: Sequence[Valve],
) -> ResponsePlan:
    judge, case, start = planner.judge, planner.case_of(plan), without.start
    evaluator, network = judge.evaluator, judge.evaluator.network
    texts, given = [each.text(network) for each in plan], without.basis.given
    basis = evolve(without.basis, given=evolve(given, actions=(*given.actions, *texts)))
    own = consequences_of(evolve(without, trace=evaluator.trace(case), basis=basis))
    spared = set(consequences_of(without).harmed)
    return ResponsePlan(
        **asdict(own, recurse=False),
        actions=planned_actions(network, plan, latest, start, valves),
        newly_harmed=tuple(id for id in own.harmed if id not in spared),
        drawbacks=drawbacks_of(planner, case, evaluator.evaluate(case, True)) if has_drawback else (),
    )
