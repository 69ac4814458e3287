"""Why a supplied load falls short. It is read off a result's rows, so a saved one can be worded in any units."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results.analysis import LinkResult, LoadResult, NodeResult
from fluidgraph_core.results.causes.short_exchangers import ShortExchangers
from fluidgraph_core.results.causes.supply_paths import LOSSES_NAMED, Step, SupplyPaths
from fluidgraph_core.units import GRAVITY, kilopascals, litres_per_second, metres

_ALL = 1 - 1e-9
_NEGLIGIBLE = 0.1
"""Losses are not worth naming under this share of a climb or a fall, unless they would make up the shortfall."""


class _Budget(NamedTuple):
    """What becomes of the pressure on the main way to a node, from the last place at which it is fixed."""

    origin: str
    """A source, or the outlet of `regulator`."""
    regulator: str | None = None
    pumped: float = 0.0
    lost: float = 0.0
    largest: tuple[Step, ...] = ()

    def after(self, step: Step) -> "_Budget":
        if step.link.type == "prv" and step.link.state == "active":
            return _Budget(step.downstream, step.link.link_id)
        if (loss := step.loss or 0.0) <= 0:
            return self._replace(pumped=self.pumped - loss) if step.link.type == "inline_pump" else self
        largest = sorted([*self.largest, step], key=lambda each: -(each.loss or 0.0))[:LOSSES_NAMED]
        return _Budget(self.origin, self.regulator, self.pumped, self.lost + loss, tuple(largest))


class Shortfalls:
    def __init__(
        self, nodes: Sequence[NodeResult], links: Sequence[LinkResult], density: float | None, demand_model: str | None
    ) -> None:
        self._nodes, self._links, self._density, self._demand_model = nodes, links, density, demand_model

    @cached_property
    def _pressures(self) -> dict[str, float | None]:
        return {node.node_id: node.pressure for node in self._nodes}

    @cached_property
    def _pumps(self) -> set[str]:
        return {prefix + link.link_id for link in self._links if link.type == "inline_pump" for prefix in ("", "link:")}

    @cached_property
    def _budgets(self) -> dict[str, _Budget]:
        budgets: dict[str, _Budget] = {}
        for node, step in SupplyPaths(self._nodes, self._links).last_step.items():
            budgets[node] = budgets[step.upstream].after(step) if step else _Budget(node)
        return budgets

    @cached_property
    def _exchangers(self) -> ShortExchangers:
        return ShortExchangers(self._nodes, self._links)

    def reason(self, load: LoadResult) -> str:
        return sentences([*self._causes(load), on_storage(load)])

    def _causes(self, load: LoadResult) -> Iterator[str]:
        pumps = [id for id in load.limited_by if id in self._pumps]
        if pumps:
            yield _(
                "The pressure is not known: {ids} has a constant power and too little flow to take it, so its lift "
                "would be more than any real pump's. Give it a curve."
            ).format(ids=listing(pumps))
        elif "LOW_PRESSURE" in load.violations:
            yield from self._low_pressure(load)
        if "HIGH_PRESSURE" in load.violations and load.pressure and load.max_pressure:
            yield _("Pressure {pressure} is {margin} above the maximum of {maximum}.").format(
                pressure=kilopascals(load.pressure),
                margin=kilopascals(load.pressure - load.max_pressure),
                maximum=kilopascals(load.max_pressure),
            )
        if "LOW_FLOW" in load.violations and load.flow and (useful := load.useful_flow or 0.0) < load.flow * _ALL:
            yield _(
                "Plant units have treated only {useful} of the {flow} that reaches it, and it needs {minimum}."
            ).format(
                useful=litres_per_second(useful),
                flow=litres_per_second(load.flow),
                minimum=litres_per_second(load.min_flow or load.required_flow),
            )
            if load.flow >= (load.min_flow or load.required_flow):
                return
        limiters = [id for id in load.limited_by if id not in pumps]
        if load.flow is not None and (limiters or "LOW_FLOW" in load.violations):
            yield _low_flow(load, load.flow)
        if load.is_exchanger:
            yield from self._exchangers.causes(load)
        if limiters:
            yield _("The flow is limited by {ids}.").format(ids=listing(limiters))

    def _low_pressure(self, load: LoadResult) -> Iterator[str]:
        pressure, minimum = load.pressure, load.min_pressure
        if pressure is None:
            yield _("The demand cannot be met, so no pressure is held here.")
            return
        if minimum is not None:
            yield _("Pressure {pressure} is {margin} below the minimum of {minimum}.").format(
                pressure=kilopascals(pressure), margin=kilopascals(minimum - pressure), minimum=kilopascals(minimum)
            )
        if pressure < 0 and self._demand_model == "pressure":
            yield _("The pressure is negative: water does not rise this high.")
        elif pressure < 0:
            yield _("The pressure is negative: the demand cannot be met.")
        if (budget := self._budgets.get(load.load_id)) and (start := self._pressures[budget.origin]) is not None:
            yield from self._spending(budget, start, pressure, minimum or 0.0)

    def _spending(self, budget: _Budget, start: float, pressure: float, minimum: float) -> Iterator[str]:
        """What there is to start with, then what takes it, the greater first."""
        climb = start + budget.pumped - budget.lost - pressure
        height = round(climb / (self._density * GRAVITY), 2) if self._density else 0.0
        if budget.regulator:
            yield _("{id} is set to {pressure}.").format(id=budget.regulator, pressure=kilopascals(start))
        elif start > 0 and (height or start < minimum):
            yield _("{id} gives {pressure}.").format(id=budget.origin, pressure=kilopascals(start))
        if budget.pumped > 0:
            yield _("Pumps on the way add {pressure}.").format(pressure=kilopascals(budget.pumped))
        said = []
        if height:
            words = (
                _("The climb of {height} from {id} takes {pressure}.")
                if climb > 0
                else _("The fall of {height} from {id} gives {pressure}.")
            )
            origin = budget.regulator or budget.origin
            said.append(words.format(height=metres(abs(height)), id=origin, pressure=kilopascals(abs(climb))))
        if budget.largest and budget.lost < min(_NEGLIGIBLE * abs(climb), minimum - pressure):
            said.append(_("Losses take only {pressure}.").format(pressure=kilopascals(budget.lost)))
        elif budget.largest:
            losses = _("Largest losses on the way: {losses}.").format(losses=listing([*map(_loss, budget.largest)]))
            if said:
                losses = sentences([_("Losses take {pressure}.").format(pressure=kilopascals(budget.lost)), losses])
            said.insert(0 if budget.lost > climb > 0 else 1, losses)
        yield from said


def on_storage(load: LoadResult) -> str | None:
    if not load.on_storage:
        return None
    if load.storage_hours is None:
        return _("Only tanks supply it; they are not draining at present.")
    return _("Only tanks supply it; they last about {hours:.1f} h at the present draw.").format(
        hours=load.storage_hours
    )


def _loss(step: Step) -> str:
    words = _("{id} ({loss}, to hold its setting)") if step.link.state == "active" else _("{id} ({loss})")
    if step.link.type == "pbv":
        words = _("{id} ({loss}, a pressure breaker)")
    return words.format(id=step.link.link_id, loss=kilopascals(step.loss or 0.0))


def _low_flow(load: LoadResult, flow: float) -> str:
    if load.min_flow is None or "LOW_FLOW" not in load.violations:
        return _("It receives {flow} of the {required} required.").format(
            flow=litres_per_second(flow), required=litres_per_second(load.required_flow)
        )
    return _("Flow {flow} is {margin} below the minimum of {minimum}.").format(
        flow=litres_per_second(flow),
        margin=litres_per_second(load.min_flow - flow),
        minimum=litres_per_second(load.min_flow),
    )
