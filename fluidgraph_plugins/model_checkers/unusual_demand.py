from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Problem, model_checker, parameter
from fluidgraph_core.arrays import floats
from fluidgraph_core.language import _
from fluidgraph_core.model import demands
from fluidgraph_core.units import litres_per_second, metres_per_second
from fluidgraph_plugins.inspection import symptoms

_FEWEST_LOADS = 10
_MOST_OUTLIERS = 2
_TIMES_THE_MEDIAN = 20
_PLACEHOLDER = 1e-5
"""In m². A pipe with less bore is itself the fault."""


@model_checker(
    "unusual_demand",
    group="values",
    explains=symptoms.on_the_way_to_the_load,
    parameters=[
        parameter("ratio", 3, "How many times the next largest demand the largest may be."),
        parameter("velocity", "10 m/s", "Speed at which a node's own pipes are taken to be full."),
    ],
)
def unusual_demand(network: Network, ratio: float, velocity: float) -> Iterator[Problem]:
    """A node draws far more than any other, or more than its pipes can carry.

    ## Why
    A demand in the wrong unit, or a day's volume typed as a flow, drags the pressure down around it and swamps the
    ranking of failures. Demands are compared by their means over their patterns. Among ten loads or more, one or two
    may stand out together, each over twenty times the median. A true bulk customer is worth a waiver.

    ## Example
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 200
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    [OPTIONS]
    UNITS LPS
    ```

    ## Fix
    ```inp
    [JUNCTIONS]
    A 40 2
    B 42 2
    C 41 2
    [RESERVOIRS]
    R 90
    [PIPES]
    1 R A 300 150 120
    2 A B 300 150 120
    3 B C 300 150 120
    [OPTIONS]
    UNITS LPS
    ```
    """
    means = {None: 1.0} | {pattern.id: sum(pattern.factors) / len(pattern.factors) for pattern in network.patterns}
    draws = floats(list(demands(network.nodes, means, network.options.demand_multiplier)))
    ranked = np.argsort(-draws, kind="stable")[: np.count_nonzero(draws > 0)]
    outliers: list[int] = []
    if len(ranked) >= _FEWEST_LOADS:
        top, floor = draws[ranked[: _MOST_OUTLIERS + 1]], _TIMES_THE_MEDIAN * np.median(draws[ranked])
        gaps = np.flatnonzero((top[:-1] > ratio * top[1:]) & (top[:-1] > floor))
        outliers = ranked[: gaps.max(initial=-1) + 1].tolist()
    graph, areas = network.graph, np.nan_to_num(network.instant.bore_area, nan=np.inf)
    areas[areas < _PLACEHOLDER] = np.inf
    capacity = velocity * (np.bincount(graph.start, areas, len(draws)) + np.bincount(graph.end, areas, len(draws)))
    for number in dict.fromkeys([*outliers, *np.flatnonzero((draws > capacity) & (capacity > 0)).tolist()]):
        node = network.nodes[number]
        if number in outliers:
            message, other = (
                _("{id} draws {flow} on average, while the next largest demand is {other}."),
                draws[ranked[len(outliers)]],
            )
        else:
            message, other = (
                _("{id} draws {flow} on average, while its pipes carry {other} at {velocity}."),
                capacity[number],
            )
        yield Problem(
            message.format(
                id=node.id,
                flow=litres_per_second(draws[number]),
                other=litres_per_second(other),
                velocity=metres_per_second(velocity),
            ),
            suggestion=_("Check its demand, the unit of that and its pattern."),
            field="demand" if node.required_flow is None else "required_flow",
            elements=[node],
        )
