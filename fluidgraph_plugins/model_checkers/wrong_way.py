import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from fluidgraph_core import (
    Network,
    Problem,
    model_checker,
    parameter,
)
from fluidgraph_core.language import _
from fluidgraph_core.units import metres
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.zones import Zones


@model_checker(
    "wrong_way",
    group="zones",
    priority=1,
    explains=symptoms.in_its_zones,
    parameters=[parameter("limit", "10 m", "By how much the zones' heads must be in the wrong order.")],
)
def wrong_way(network: Network, limit: float) -> Iterator[Problem]:
    """A pump or a pressure regulator seems to face the wrong way.

    ## Why
    Its two nodes were swapped, so the zone that it should feed gets nothing. The signs are that water can reach its
    outlet but not its inlet, that it faces against the others of its station, that it pumps from the loads to a source,
    or that the heads of the tanks and reservoirs on its two sides have a pump lift downhill or a regulator feed uphill.
    Within 10 m, losses in the pipes can account for that.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 0
    B 10 2
    C 10 2
    [RESERVOIRS]
    R 120
    [PIPES]
    1 R A 300 150 120
    2 B C 300 150 120
    [VALVES]
    V B A 150 PRV 40
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 0
    B 10 2
    C 10 2
    [RESERVOIRS]
    R 120
    [PIPES]
    1 R A 300 150 120
    2 B C 300 150 120
    [VALVES]
    V A B 150 PRV 40
    [OPTIONS]
    UNITS LPS
    ```
    """
    zones, links, instant = network.derived(Zones), network.links, network.instant
    devices = [k for k in zones.devices("inline_pump", "prv", "psv") if len(set(zones.sides(k))) == 2]
    sources, inflows = instant.sources.tolist(), np.flatnonzero(instant.demand < 0).tolist()
    stored = zones.reached(zones.of_node[node] for node in (*sources, *inflows))
    supplied = {zones.of_node[node] for node in (*sources, *inflows) if not network.nodes[node].stores}
    fed = zones.reached(supplied)
    serving = {zones.of_node[node] for node in instant.loads.tolist()}
    facing = Counter((links[k].type, *zones.sides(k)) for k in devices)
    heads = _heads(network, zones)
    for number in devices:
        device, (inlet, outlet) = links[number], zones.sides(number)
        is_pump = device.type == "inline_pump"
        high, low = (inlet, outlet) if is_pump else (outlet, inlet)
        fall = min(heads[high]) - max(heads[low]) if heads[high] and heads[low] else math.nan
        if fall < -limit and inlet in stored:
            continue
        if (inlet not in stored and outlet in stored) or (inlet not in fed and outlet in fed):
            message = _("Supply reaches the outlet of {id}, but not its inlet.")
        elif 0 < facing[device.type, inlet, outlet] < facing[device.type, outlet, inlet] or (
            fall > limit and facing[device.type, outlet, inlet]
        ):
            message = _("{id} faces against the others of its kind between the same two zones.")
        elif is_pump and outlet in supplied and inlet in serving and serving.isdisjoint(zones.reached([outlet])):
            message = _("Pump {id} draws from a zone with loads, and delivers to nothing but a source.")
        elif is_pump and inlet in supplied:
            continue  # it may well overcome the friction of a long main from its source
        elif fall > limit and is_pump:
            message = _("Pump {id} lifts into a zone whose head is {fall} lower than that at its inlet.")
        elif fall > limit:
            message = _("{id} feeds a zone whose head is {fall} higher than that at its inlet.")
        else:
            continue
        yield Problem(
            message.format(id=device.id, fall=metres(round(fall, 1))),
            suggestion=_("Check the order of its two nodes."),
            field="from",
            elements=[device],
        )


def _heads(network: Network, zones: Zones) -> dict[int, list[float]]:
    """By zone: the heads of its tanks and reservoirs. With none, it has no head of its own to go by."""
    instant, heads = network.instant, defaultdict(list)
    for node in instant.sources.tolist():
        heads[zones.of_node[node]].append(instant.elevation[node] + instant.source_pressure[node] / instant.weight)
    return heads
