"""What the verdicts of a run or a study rest on, and what keeps them from being the whole truth."""

from collections.abc import Collection, Iterable, Iterator
from itertools import compress
from typing import Any

import numpy as np
from attrs import evolve, field, frozen

from fluidgraph_core import Diagnostic, Doubt, Engine, InputError, Node, Situation
from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_core.language import _
from fluidgraph_core.model import Services, needs_treatment
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import named_doubts, plain_rows
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.clock import HOUR, time_text
from fluidgraph_plugins.outages import FOREVER, Cases, Conditions, Evaluator, evaluator_for
from fluidgraph_plugins.outages.doubts import has_vacuum
from fluidgraph_plugins.reporting.assumptions import demand_assumed, maximums_assumed, pressures_assumed
from fluidgraph_plugins.reporting.doubts import already_in_doubt, in_doubt
from fluidgraph_plugins.simulation.given import Given
from fluidgraph_plugins.simulation.own_effect import against_the_model
from fluidgraph_plugins.studies import HarmOptions

NAMED = 5
OVER_TIME_SCHEMA = 3
_DEMANDS = ("pressure", "fixed")


@frozen(kw_only=True)
class Basis:
    load_ids: tuple[str, ...]
    drawing: tuple[Node, ...]
    """The loads that are nodes."""
    unjudged: tuple[str, ...]
    """The loads that normal running itself cuts off or takes below zero pressure at some time."""
    put_out: tuple[str, ...]
    """The loads that the scenario, or what has failed already, harms with no outage on top. The earliest is first."""
    put_out_at: float | None
    is_altered: bool
    """Whether something was failed or changed beforehand, so that a doubt need not be the model's."""
    customers: Floats | None = field(eq=False)
    """By load. One that states none counts as one, unless none does."""
    lacks_rules: bool
    """Whether the file was converted without its rules, so that its run over time is not the model's."""
    steps_stated: bool
    """False for a run over time of a file that states neither its duration nor a time step."""
    demand_model: str
    outage_demand: str | None
    """How fixed demands draw in an outage; None at an instant."""
    dry_below: float
    given: Given
    harmed_as_given: tuple[str, ...]
    """The loads that the present state harms with no outage and no action. The earliest is first."""
    clock_start: float
    groups: frozenset[str]
    services: Services = field(eq=False)
    flow_alone: tuple[str, ...]
    """The exchangers in circuits with no plant unit, which pass on their own return water. None with `flow_only`."""
    doubts: tuple[Doubt, ...]
    """Those of the network with no outage, which no case is charged with."""
    standbys: dict[str, tuple[str, ...]]
    """Each with the duties that it can cover."""

    @property
    def unrated(self) -> tuple[str, ...]:
        return tuple(node.id for node in self.drawing if node.min_pressure is None)

    @property
    def critical(self) -> tuple[str, ...]:
        return tuple(compress(self.load_ids, self.is_critical.tolist()))

    @property
    def is_critical(self) -> Flags:
        flags = np.zeros(len(self.load_ids), bool)
        flags[: len(self.drawing)] = [bool(node.critical) for node in self.drawing]
        return flags

    @property
    def conclusive(self) -> bool:
        """Whether finding no harm shows that there is none. It takes a load that normal running keeps supplied."""
        return len(self.unjudged) < len(self.load_ids) and not (
            self.unrated or self.lacks_rules or has_vacuum(self.doubts)
        )

    def marked(self, loads: Iterable[str]) -> Flags:
        """By load: whether it is one of these."""
        ids = set(loads)
        return np.array([id in ids for id in self.load_ids], bool)

    def are_spare(self, loads: Collection[str]) -> bool:
        """Whether every verdict stands without these loads."""
        return self.services.withstand(self.marked(loads)) if self.services else not loads

    def faults(self) -> Iterator[str]:
        """What is amiss with no outage, with which a conclusion leads."""
        if self.put_out:
            yield _(
                "By itself, what was failed or changed beforehand harms these loads, the first at {time}: {loads}. "
                "No outage on top of it is safe for them, and an outage is blamed only for the harm that it adds."
            ).format(time=time_text(self.put_out_at or 0, self.clock_start), loads=listing(self.put_out, NAMED))
        if self.harmed_as_given:
            sentence = _("By itself, the present state harms these loads, so no outage is safe for them: {loads}.")
            yield sentence.format(loads=listing(self.harmed_as_given, NAMED))
        if self.lacks_rules:
            yield _("This file was converted without its rules, so it does not run as the model does.")
        if self.unjudged:
            yield _(
                "The model has a fault: normal running leaves these loads cut off, or at a negative or unknown "
                "pressure, so they are not judged for those hours: {loads}."
            ).format(loads=listing(self.unjudged, NAMED))
        yield from in_doubt(self.doubts) if self.is_altered else already_in_doubt(self.doubts)
        if not self.load_ids:
            yield _("The network has no loads, so there is no verdict.")

    def counted(self, loads: Iterable[str]) -> dict[str, Any]:
        """The customers of some loads, null where none are stated, and the critical ones among them."""
        ids, customers = set(loads), self.customers
        total = None if customers is None else float(customers[self.marked(ids)].sum())
        return {"customers": total, "critical_loads": [id for id in self.critical if id in ids]}

    def people(self, loads: Collection[str]) -> Iterator[str]:
        counted = self.counted(loads)
        if critical := counted["critical_loads"]:
            yield _("Critical loads among them: {loads}.").format(loads=listing(critical, len(critical)))
        if loads and counted["customers"] is not None:
            yield _("Customers affected: {count:,.0f}.").format(count=counted["customers"])

    def unrated_sentence(self) -> str | None:
        if not (unrated := self.unrated):
            return None
        return _(
            "Pressure was not judged for {count:,} of {total:,} loads, so they are not known to be unharmed; "
            "give them a pass mark with --min-pressure."
        ).format(count=len(unrated), total=len(self.load_ids))

    def caveats(self) -> Iterator[Diagnostic]:
        """The same as warnings, for the formats that have no conclusion."""
        if self.dry_below and (lower := [n.id for n in self.drawing if (n.min_pressure or 0.0) < self.dry_below]):
            message = _(
                "A load is dry only while it is harmed, and these have no pass mark above --dry-below: {loads}."
            )
            advice = _("State one with --min-pressure.")
            yield Diagnostic(
                "dry_above_mark", "warning", message.format(loads=listing(lower, NAMED)), suggestion=advice
            )
        if self.put_out:
            message = _("By itself, what was failed or changed beforehand harms these loads: {loads}.")
            yield Diagnostic("harmed_already", "warning", message.format(loads=listing(self.put_out, NAMED)))
        if 0 < len(uncounted := [node.id for node in self.drawing if node.customers is None]) < len(self.drawing):
            message = _("These loads state no number of customers, so each counts as one: {loads}.")
            message, advice = (
                message.format(loads=listing(uncounted, NAMED)),
                _("State customers for each; it may be 0."),
            )
            yield Diagnostic("missing_customers", "warning", message, suggestion=advice)
        if self.unjudged:
            message = _("Normal running leaves these loads cut off, or at a negative or unknown pressure: {loads}.")
            advice = _("Look for the cause with 'fluidgraph audit', and mend the model.")
            message = message.format(loads=listing(self.unjudged, NAMED))
            yield Diagnostic("unjudged_loads", "warning", message, suggestion=advice)
        if self.unrated:
            message = _("Loads without a minimum pressure count as harmed only when cut off or out of pressure.")
            yield Diagnostic("unrated_loads", "warning", message, suggestion=_("State one with --min-pressure."))

    def assumptions(self) -> list[str]:
        demand = demand_assumed(self.demand_model)
        if (self.demand_model, self.outage_demand) == ("fixed", "pressure"):
            demand = _("Demand: fixed in normal running. In an outage, a load under its pass mark draws less.")
        assumed = [pressures_assumed([node.min_pressure for node in self.drawing], len(self.load_ids)), demand]
        assumed += self.given.assumptions()
        if self.dry_below:
            assumed.append(_("Dry: cut off, or at or under {pressure}.").format(pressure=kilopascals(self.dry_below)))
        assumed.insert(
            1, maximums_assumed([node.max_pressure for node in self.drawing if node.max_pressure is not None])
        )
        if not self.steps_stated:
            assumed.append(
                _(
                    "Steps: at most 1 h, since the file states no duration or time step. "
                    "If version 0.1 converted it, they were lost: convert it again."
                )
            )
        if self.standbys:
            words = _("{standby} (for {duties})")
            covers = [words.format(standby=id, duties=listing(duties, NAMED)) for id, duties in self.standbys.items()]
            assumed.append(_("Standbys that start by themselves: {covers}.").format(covers=listing(covers, NAMED)))
        return assumed

    def to_dict(self) -> dict[str, Any]:
        marks = [node.min_pressure for node in self.drawing if node.min_pressure is not None]
        return {
            "clock_start": self.clock_start,
            "demand_model": self.demand_model,
            "outage_demand": self.outage_demand,
            "min_pressure": {"low": min(marks), "high": max(marks)} if marks else None,
            "dry_below": self.dry_below,
            **self.given.to_dict(),
            "harmed_as_given": list(self.harmed_as_given),
            "unrated_loads": len(self.drawing) - len(marks),
            "unjudged": list(self.unjudged),
            "doubts": plain_rows(self.doubts),
            "put_out": list(self.put_out),
            "put_out_at": self.put_out_at,
            "standby_for": {id: list(duties) for id, duties in self.standbys.items()},
        }


def basis_of(evaluator: Evaluator, start: int | None = None) -> Basis:
    """`start` is when any present state holds; by default, where the span begins."""
    network, over_time = evaluator.network, evaluator.over_time
    ids = tuple(evaluator.load_ids)
    nodes = network.graph.drawing(evaluator.loads).tolist()
    unjudged, put_out = tuple(compress(ids, evaluator.unjudged.tolist())), dict[str, float]()
    if (own := against_the_model(evaluator)) and (model := own.conditions.marks_from):
        faulty = set(compress(model.load_ids, model.unjudged.tolist()))
        unjudged, put_out = tuple(id for id in unjudged if id in faulty), _harmed_with_no_outage(own)
    untreated = ~needs_treatment(network, evaluator.loads)[len(nodes) :]
    return Basis(
        load_ids=ids,
        drawing=tuple(network.nodes[node] for node in nodes),
        unjudged=unjudged,
        put_out=tuple(sorted(put_out, key=put_out.__getitem__)),
        customers=evaluator.baseline.customers,
        put_out_at=min(put_out.values(), default=None),
        is_altered=bool(evaluator.situation.outage or evaluator.situation.changes),
        lacks_rules=over_time and any(warning.code == "missing_rules" for warning in network.warnings),
        steps_stated=not over_time or network.times.duration is not None or network.times.hydraulic_step != HOUR,
        demand_model=network.options.demand_model,
        outage_demand=evaluator.conditions.demand if over_time else None,
        dry_below=evaluator.conditions.dry_below,
        given=Given.of(evaluator.situation),
        harmed_as_given=_harmed_as_given(evaluator, start),
        clock_start=network.times.clock_start,
        services=evaluator.services,
        flow_alone=() if network.options.flow_only else tuple(compress(ids[len(nodes) :], untreated.tolist())),
        doubts=named_doubts(network, evaluator.baseline.doubted),
        groups=frozenset(network.graph.group_index),
        standbys={network.elements[k].id: network.elements[k].standby_for for k in network.instant.standbys},
    )


def _harmed_as_given(evaluator: Evaluator, start: int | None) -> tuple[str, ...]:
    conditions = evaluator.conditions
    if not (conditions.span and evaluator.situation.now):
        return ()
    span = conditions.span[0] if start is None else start, conditions.span[1]
    alone = evaluator_for(evolve(conditions, situation=evolve(evaluator.situation, actions=()), span=span))
    harmed = _harmed_with_no_outage(alone)
    return tuple(sorted(harmed, key=harmed.__getitem__))


def _harmed_with_no_outage(evaluator: Evaluator) -> dict[str, float]:
    """Each with the time of the run at which it first is."""
    start, until = evaluator.conditions.span or (0, 0)
    harm = evaluator.evaluate(Cases.failing([[-1]], start, FOREVER, until - start), True)
    after = zip(evaluator.load_ids, harm.tables["first_harmed"][0].tolist(), strict=True)
    return {id: start + seconds for id, seconds in after if seconds >= 0}


def evaluator_under(
    options: HarmOptions, engine: Engine, situation: Situation, span: tuple[int, int] | None
) -> Evaluator:
    """A warm one that follows harm as the options say."""
    if (dry_below := float(options.dry_below or 0.0)) < 0:
        raise InputError.of("invalid_numeric_range", _("The pressure at which a load is dry must be 0 or more."))
    demand = checked_demand(options.demand)
    return evaluator_for(Conditions(engine, situation, span, options.solver, demand, dry_below=dry_below))


def checked_demand(demand: str) -> str:
    if demand not in _DEMANDS:
        message = _("'{demand}' is not a way for loads to draw.").format(demand=demand)
        raise InputError.of("invalid_choice", message, _("Choose one of: {names}.").format(names=listing(_DEMANDS)))
    return demand
