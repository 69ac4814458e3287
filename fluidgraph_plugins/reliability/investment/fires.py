"""The goal of fire flow: the fewest hydrants that fail, and then the least flow that they lack."""

import math
from collections import Counter
from functools import lru_cache

import numpy as np
from attrs import evolve, frozen

from fluidgraph_core import InputError, Network, Situation, Solved
from fluidgraph_core.arrays import Floats
from fluidgraph_core.language import _
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages.fires import ACCURACY
from fluidgraph_plugins.reliability.fire.findings import Hydrant
from fluidgraph_plugins.reliability.fire.hydrants import sites_of
from fluidgraph_plugins.reliability.fire.limits import drawing_nodes, least_pressures
from fluidgraph_plugins.reliability.fire.result import FireFlowResult
from fluidgraph_plugins.reliability.fire.study import FireOptions, fire_flow
from fluidgraph_plugins.reliability.investment.head_losses import Upsizing, losses_towards
from fluidgraph_plugins.reliability.investment.ledger import Goal, Ledger
from fluidgraph_plugins.reliability.investment.projects import Catalogue, Programme
from fluidgraph_plugins.simulation.instants import reach

_ROUNDS, _MOST_HYDRANTS, _MOST_EASINGS, _POINTS = 6, 250, 12, 8
_MARGIN = 1.03
"""An upsized pipe draws more water than the estimate allows for."""


@frozen
class Shortfall:
    failing: frozenset[tuple[str, str | None]]
    """The node and the name of each hydrant that is not known to pass."""
    flow: float


class FireGoal(Goal):
    """A score is the number that fail, and a fraction for the flow that they lack."""

    def __init__(self, catalogue: Catalogue, options: FireOptions, at: float | None, job: Job) -> None:
        self.catalogue, self._options, self._at, self._job = catalogue, options, at, job
        self.study = lru_cache(4)(self._study)
        self.today = self.study(Programme())
        if not self.today.is_judged:
            raise InputError.of("invalid_option", _("The goal fire needs --residual, and a flow that is required."))
        self.shortfalls: dict[Programme, Shortfall] = {}
        required = [hydrant.required_flow or 0.0 for hydrant in self.today.hydrants]
        self._scale = 2 * sum(required) or 1.0
        self.tolerance = ACCURACY * max(required) / self._scale

    def score(self, programme: Programme, bound: float) -> float | None:
        result = self.study(programme)
        failing = [hydrant for hydrant in result.hydrants if _fails(hydrant)]
        lacking = math.fsum(map(_lacking, failing))
        self.shortfalls[programme] = Shortfall(frozenset((each.node_id, each.name) for each in failing), lacking)
        # A load that falls under its mark would limit no fire any more, which must not pass for a gain.
        known = {node.node_id for node in self.today.base.nodes if node.pressure is not None}
        if not known.intersection(result.already_low).issubset(self.today.already_low):
            return math.inf
        return len(failing) + min(lacking / self._scale, 0.5)

    def figure_of(self, score: float) -> float:
        return math.floor(score)

    def gain_of(self, without: float, score: float) -> float:
        """In hydrants. Where no verdict hangs on it, it is the flow that is gained over all that is required."""
        return math.floor(without) - math.floor(score) or 2 * (without - score)

    def upsize(self, ledger: Ledger, programme: Programme) -> bool:
        """Try the replacements that the head losses under each failing fire point to, and then look again."""
        for _round in range(_ROUNDS):
            upsizing, steps = Upsizing(ledger, programme, self._wants(programme)), [programme]
            while upsizing.meet_another():
                steps.append(upsizing.programme)
            for _step in range(_MOST_EASINGS) if len(steps) == 1 else ():
                steps += [upsizing.programme] if upsizing.ease_the_rest() else []
            steps += self._widenings(ledger, programme)
            tried = [*steps[:: -(-len(steps) // _POINTS)], *steps[-_POINTS // 2 :]]
            if not ledger.gain(programme, best := min(tried, key=ledger.score)):
                break
            programme = self._trimmed(ledger, best)
        return False

    def _trimmed(self, ledger: Ledger, programme: Programme) -> Programme:
        """Without what lets no further hydrant pass, so that the money is free for what may."""
        mended = self.shortfalls[Programme()].failing - self.shortfalls[programme].failing
        sites = sites_of(self.catalogue.situation(programme).network, self._options.nodes)
        nodes, projects = tuple(site for site in sites if (site, site.name) in mended), self.catalogue.projects
        trimmed = programme
        for number in sorted(programme, key=lambda number: -projects[number].cost) if nodes else ():
            if (pipe := projects[number].pipe) is not None:
                cheaper = [k for k, p in enumerate(projects) if p.pipe == pipe and p.cost < projects[number].cost]
                for instead in [(), *([(max(cheaper, key=lambda k: projects[k].cost),)] if cheaper else [])]:
                    less = (trimmed - {number}).union(instead)
                    if not any(map(_fails, self._study(less, nodes).hydrants)):
                        trimmed = less
                        break
        return trimmed if ledger.score(trimmed) < math.floor(ledger.score(programme)) + 1 else programme

    def _widenings(self, ledger: Ledger, programme: Programme) -> list[Programme]:
        """For the pipes whose velocity limits most hydrants: each with its next size."""
        failing = filter(_fails, self.study(programme).hydrants)
        limiting = Counter(hydrant.limited_by for hydrant in failing if hydrant.limit == "velocity")
        network, found = self.catalogue.situation(programme).network, []
        for name, _count in limiting.most_common(_POINTS):
            pipe = network.graph.link_index[name or ""]
            sizes = ((p.changes[pipe]["diameter"], k) for k, p in enumerate(self.catalogue.projects) if p.pipe == pipe)
            if wider := [each for each in sizes if each[0] > 1.001 * (network.links[pipe].diameter or 0.0)]:
                found.append(programme := self.catalogue.joined(programme, [min(wider)[1]]))
        return found

    def _wants(self, programme: Programme) -> list[list[tuple[float, dict[int, float]]]]:
        """For the failing hydrants that come nearest: the pressure that each, and the worst load, would lack."""
        result, engine = self.study(programme), self.catalogue.engine
        calm = engine.solve(Situation(self._network(programme, result.base.time)), "looped")
        network, loads = calm.network, drawing_nodes(calm.network)
        held = np.isnan(network.instant.source_pressure) & result.keep_everywhere
        held[loads] = True
        least, wants = least_pressures(network, calm.state.pressure, result.keep, held), []
        failing = sorted((each for each in result.hydrants if _fails(each) and each.available_flow), key=_lacking)
        for hydrant in self._job.counted(failing[:_MOST_HYDRANTS]):
            node = network.graph.node_index[hydrant.node_id]
            drawn = {"required_flow": network.instant.demand.item(node) + (hydrant.required_flow or 0.0)}
            failed = frozenset(network.find(name) for name in [hydrant.worst_failure] if name)
            burning = engine.solve(
                Situation(network.changed({len(network.links) + node: drawn}), failed=failed), "looped"
            )
            if not burning.obstacle and (want := _lacks(burning, node, least, result.residual)):
                wants.append(want)
        return wants

    def _network(self, programme: Programme, at: float | None) -> Network:
        network = self.catalogue.situation(programme).network
        return network if at is None else reach(self.catalogue.engine, network, at)

    def _study(self, programme: Programme, nodes: tuple[str, ...] = ()) -> FireFlowResult:
        options = evolve(self._options, scenario=None, fail=(), nodes=nodes or self._options.nodes)
        return fire_flow.run(self._network(programme, self._at), options, self._job)


def _lacks(burning: Solved, node: int, least: Floats, residual: float) -> list[tuple[float, dict[int, float]]]:
    """For the hydrant, and for the node that is furthest under its limit."""
    lacking = np.nan_to_num(least - burning.state.pressure)
    lacking[node] = max(lacking.item(node), np.nan_to_num(residual - burning.state.pressure.item(node)))
    worst = dict.fromkeys([node, int(lacking.argmax())])
    return [(_MARGIN * lacking.item(at), losses_towards(burning, at)) for at in worst if lacking[at] > 0]


def _fails(hydrant: Hydrant) -> bool:
    """One that is unsolved is not known to pass."""
    return hydrant.required_flow is not None and not hydrant.suffices


def _lacking(hydrant: Hydrant) -> float:
    flows = (
        hydrant.available_flow or 0.0,
        math.inf if hydrant.flow_after_failure is None else hydrant.flow_after_failure,
    )
    return max((hydrant.required_flow or 0.0) - min(flows), 0.0)
