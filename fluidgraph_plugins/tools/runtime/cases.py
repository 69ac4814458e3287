"""A scenario with the what-ifs that a call lays over it."""

from typing import Any

from attrs import field, frozen

from fluidgraph_core import Network, Node, Scenario
from fluidgraph_core.model import BASE, situation_of
from fluidgraph_plugins.what_ifs import Changes, what_if, what_if_id


@frozen
class WhatIf:
    id: str = BASE
    """Tells of every what-if but `fail`, so that a result cannot pass for that of the listed scenario."""
    fail: tuple[str, ...] = ()
    scenario: str | Scenario | None = field(default=None, eq=False)
    failed: tuple[str, ...] = field(default=(), eq=False)
    """Those of the scenario too."""


def case_of(
    network: Network,
    scenario_id: str = BASE,
    fail: tuple[str, ...] = (),
    open: tuple[str, ...] = (),
    set: Changes | None = None,
    demand_factor: float | None = None,
) -> WhatIf:
    """Raises `InputError` if the network has no such case."""
    changes = dict(set or {})
    id = what_if_id(scenario_id, open, changes) + ("" if demand_factor is None else f"+demand:x{demand_factor:g}")
    scenario = what_if(scenario_id, open, changes)
    situation, references = situation_of(network, scenario, fail), network.graph.references
    if demand_factor is not None:
        for reference, node in zip(references[len(network.links) :], situation.network.nodes, strict=False):
            if scaled := _scaled_demand(node, demand_factor):
                changes[reference] = {**changes.pop(reference, {}), **scaled}
        scenario = Scenario(id=id, extends=scenario_id, opened=open, set=changes, is_what_if=True)
    return WhatIf(id, fail, scenario, tuple(references[element] for element in sorted(situation.failed)))


def _scaled_demand(node: Node, factor: float) -> dict[str, Any]:
    """An inflow is a supply, and stays as it is."""
    if node.required_flow is not None:
        return {"required_flow": node.required_flow * factor}
    scaled: dict[str, Any] = {"demand": node.demand * factor} if node.demand and node.demand > 0 else {}
    if node.demands:
        scaled["demands"] = [
            {"flow": each.flow * (factor if each.flow > 0 else 1)} | ({"pattern": each.pattern} if each.pattern else {})
            for each in node.demands
        ]
    return scaled
