from collections.abc import Iterator
from functools import cache

from fluidgraph_core import Link, Network, Node, Problem, model_checker
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.model import Action, Control
from fluidgraph_plugins.inspection import symptoms
from fluidgraph_plugins.inspection.commands import commands_of, stops
from fluidgraph_plugins.inspection.zones import Zones


@model_checker("control_watches_other_tank", group="controls", explains=symptoms.at_itself)
def control_watches_other_tank(network: Network) -> Iterator[Problem]:
    """A pump starts when a tank is low, or stops when it is high, but does not fill that tank.

    ## Why
    The pump cannot move the level that it waits for, so it runs or rests for good, and its own tank overflows or
    empties. Usually the control was copied from another station. A pump fills the tanks that its water reaches without
    passing another pump, or with no tank on the way. Stopping a pump when the tank that it draws from is low is sound.

    ## Example
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    U 15 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    2 R U 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [CONTROLS]
    LINK P OPEN IF NODE U BELOW 2
    LINK P CLOSED IF NODE U ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 20 4
    [RESERVOIRS]
    R 20
    [TANKS]
    T 60 3 0 6 10 0
    U 15 3 0 6 10 0
    [PIPES]
    1 A T 300 150 120
    2 R U 300 150 120
    [PUMPS]
    P R A HEAD lift
    [CURVES]
    lift 10 45
    [CONTROLS]
    LINK P OPEN IF NODE T BELOW 2
    LINK P CLOSED IF NODE T ABOVE 5
    [OPTIONS]
    UNITS LPS
    ```
    """
    zones, graph = network.derived(Zones), network.graph
    stored = {zones.of_node[node] for node in network.instant.sources.tolist()}

    def passes(link: Link) -> bool:
        return link.type != "inline_pump" or zones.of_node[graph.node_index[link.start]] not in stored

    filled = cache(lambda pump: zones.reached(zones.sides(pump)[1:], passes))
    for path, command in commands_of(network):
        number = graph.target(command.link)
        if network.elements[number].type != "inline_pump" or path[2:3] == ("else",):
            continue
        for tank in _to_be_filled(network, path, command):
            if tank.stores and zones.of_node[graph.node_index[tank.id]] not in filled(number):
                message = _("Pump {id} is switched by the level of {tank}, which it does not fill.")
                yield Problem(
                    message.format(id=command.link, tank=tank.id),
                    path,
                    _("Check which tank the control should watch."),
                    elements=[network.links[number], tank],
                    cause=(number, tank.id),
                )


def _to_be_filled(network: Network, path: KeyPath, command: Control | Action) -> list[Node]:
    """The tank that is low when a command starts its pump, or high when it stops it, if that is all that it watches."""
    is_stop = stops(network, command)
    if isinstance(command, Control):
        watched = [command.node] if (command.level_above if is_stop else command.level_below) is not None else []
    else:
        premises = [premise for premise in network.rules[int(path[1])].when if premise.node]
        is_filling = (
            len(premises) == 1
            and premises[0].attribute == "level"
            and premises[0].relation.rstrip("=") == "<>"[is_stop]
        )
        watched = [premises[0].node] if is_filling else []
    return [network.nodes[network.graph.node_index[name]] for name in watched if name]
