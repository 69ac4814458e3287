"""Where a mistake shows in a run. Each function serves as a rule's `explains`."""

from collections.abc import Collection, Container, Iterable

import numpy as np
from attrs import frozen

from fluidgraph_core import Run
from fluidgraph_core.arrays import Floats
from fluidgraph_core.model import walk
from fluidgraph_plugins.inspection.zones import Zones

Symptoms = dict[str, Container[int]]

_FAST = ("high_velocity", "high_head_loss")
_LOW = ("negative_pressure", "low_pressure")
_STORAGE = ("tank_empties", "tank_drifts", "tank_turnover")
_REGULATING = ("regulator_never_regulates", "valve_setting_not_held")
_PUMPING = ("pump_off_curve", "pump_dead_headed", "pump_never_used", "pump_starts_often")
_STARVED = (*_LOW, *_STORAGE, *_REGULATING, "cut_off_load")
_ALL = (*_FAST, *_STARVED, *_PUMPING, "high_pressure")
_TELLING_LOSS = 100e3
"""In pascals. A pipe that loses less cannot be blamed for what lies beyond it."""
_TELLING_SHARE = 0.5
_NEARLY = 0.01
"""In metres."""


def at_itself(run: Run, element: int) -> Symptoms:
    return dict.fromkeys(_ALL, (element,))


def beyond_the_pipe(run: Run, pipe: int) -> Symptoms:
    """One that throttles starves all that it feeds."""
    loss = np.abs(np.nan_to_num(run.loss([pipe])[:, 0]))
    if loss.max() < _TELLING_LOSS:
        return at_itself(run, pipe)
    flow = run.flow[loss.argmax()]
    fed = _along(run, flow, run.network.graph.ends[pipe][int(flow[pipe] > 0)], 1)
    return at_itself(run, pipe) | dict.fromkeys(_STARVED, fed)


def on_the_way_to_the_load(run: Run, element: int) -> Symptoms:
    """A large draw strains the links whose flow is mostly its own, and lowers the pressure at and beyond them."""
    node = element - len(run.network.links)
    draw = np.nan_to_num(run.required[:, run.loads == node].sum(axis=1))
    flow, graph = run.flow[draw.argmax()], run.network.graph
    strained = [k for k in _along(run, flow, node, -1) if k < len(flow) and abs(flow[k]) * _TELLING_SHARE < draw.max()]
    fed = {element}
    for link in strained:
        if len(graph.start) + (outlet := graph.ends[link][int(flow[link] > 0)]) not in fed:
            fed |= _along(run, flow, outlet, 1, fed)
    return dict.fromkeys((*_FAST, *_PUMPING), frozenset(strained)) | dict.fromkeys((*_LOW, *_STORAGE), fed)


def in_its_zones(run: Run, element: int) -> Symptoms:
    """A pump, regulator or tank that cannot do its work upsets all that is on either side of it, and beyond."""
    zones, links = run.network.derived(Zones), len(run.network.links)
    own = zones.sides(element) if element < links else [zones.of_node[element - links]]
    nodes = (node for zone in zones.reached(own) for node in zones.members[zone])
    return dict.fromkeys(_ALL, _with_links(run, nodes))


def once_it_is_empty(run: Run, element: int) -> Symptoms:
    """A tank that runs dry explains the loads that it feeds and that are cut off only meanwhile."""
    zones = run.network.derived(Zones)
    node, links = element - len(run.network.links), len(run.network.links)
    levels = run.levels[:, run.tanks == node][:, 0]
    is_cut_off = np.isnan(run.pressure)
    with_it = is_cut_off.any(axis=0) & ~is_cut_off[levels > levels.min() + _NEARLY].any(axis=0)
    fed = zones.reached([zones.of_node[node]])
    dry = {links + other for other in np.flatnonzero(with_it).tolist() if zones.of_node[other] in fed}
    return dict.fromkeys(_STORAGE, (element,)) | {"cut_off_load": dry}


def low_in_its_zone(run: Run, element: int) -> Symptoms:
    zones, links = run.network.derived(Zones), len(run.network.links)
    return {"low_pressure": _InZone(zones, zones.of_node[element - links], links)}


@frozen
class _InZone:
    """The nodes of a zone as elements. Thousands may ask for it, so it lists none."""

    zones: Zones
    zone: int
    links: int

    def __contains__(self, element: object) -> bool:
        return (
            isinstance(element, int) and element >= self.links and self.zones.of_node[element - self.links] == self.zone
        )


def _with_links(run: Run, nodes: Iterable[int]) -> set[int]:
    graph = run.network.graph
    return {k for node in nodes for k in (len(graph.start) + node, *(link for link, _other in graph.neighbours[node]))}


def _along(run: Run, flow: Floats, node: int, way: int, known: Collection[int] = ()) -> set[int]:
    """The elements downstream of a node or, if `way` is -1, upstream, short of the `known` ones."""
    graph, flows, found = run.network.graph, flow.tolist(), set()

    def passes(link: int, here: int, other: int) -> bool:
        return len(flows) + other not in known and flows[link] * (way if graph.ends[link][0] == here else -way) > 0

    for here in walk(graph.neighbours, [node], passes):
        found |= {len(flows) + here, *(link for link, other in graph.neighbours[here] if passes(link, here, other))}
    return found
