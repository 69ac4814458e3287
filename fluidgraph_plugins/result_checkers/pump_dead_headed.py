from collections.abc import Iterator

import numpy as np
from attrs import evolve

from fluidgraph_core import Link, Problem, Run, Solved, result_checker
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.language import _
from fluidgraph_core.model import LEVEL_TOLERANCE
from fluidgraph_plugins.inspection.devices import TRICKLE
from fluidgraph_plugins.inspection.zones import Zones
from fluidgraph_plugins.result_checkers import of_type, working


def _problem(pump: Link, during: Span | None = None) -> Problem:
    message = _("{id} is dead-headed: it runs but moves no water.").format(id=pump.id)
    return Problem(
        message,
        (),
        _("Stop the pump, or open a way for its flow."),
        {"element": pump.id},
        elements=[pump],
        during=during,
    )


def _over_run(run: Run) -> Iterator[Problem]:
    network, tanks = run.network, {node: column for column, node in enumerate(run.tanks.tolist())}
    for number in network.instant.links_by_type.get("inline_pump", ()):
        start, end = network.graph.ends[number]
        is_stalled = run.is_on(number) & ~(run.flow[:, number] > TRICKLE) & ~np.isnan(run.pressure[:, start])
        if start in tanks:  # a tank at its limit stops the pump that is joined straight to it
            is_stalled &= run.levels[:, tanks[start]] > (network.nodes[start].min_level or 0.0) + LEVEL_TOLERANCE
        if end in tanks:
            is_stalled &= run.levels[:, tanks[end]] < (network.nodes[end].max_level or 0.0) - LEVEL_TOLERANCE
        if during := run.span(is_stalled):
            yield evolve(_problem(network.links[number], during), cause=network.derived(Zones).sides(number))


@result_checker("pump_dead_headed", over_run=_over_run)
def pump_dead_headed(solved: Solved) -> Iterator[Problem]:
    """An inline pump runs but moves no water.

    ## Why
    Its outlet is shut off, or the lift is more than it can give. A pump left so overheats. Behind one of constant
    power no finite head exists, so the pressure there is null.

    ## Example
    ```toml
    [fluid]
    density = 1000

    [[nodes]]
    id = "J2"
    type = "junction"

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "J2"
    power = "2 kW"
    ```

    ## Fix
    ```toml
    [fluid]
    density = 1000

    [[nodes]]
    id = "L2"
    type = "load"
    required_flow = "5 L/s"
    min_flow = "4 L/s"
    min_pressure = "300 kPa"

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "L2"
    power = "2 kW"
    ```
    """
    flow = solved.state.flow.item
    for index, pump in working(solved, [k for k in of_type(solved, "inline_pump") if not flow(k) > TRICKLE]):
        if solved.network.instant.forward[index] and index not in solved.state.standbys.values():
            yield _problem(pump)
