from collections.abc import Iterator

from fluidgraph_core import Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second


@result_checker("supply_limit_reached")
def supply_limit_reached(solved: Solved) -> Iterator[Problem]:
    """A source delivers all that its `supply_limit` allows.

    ## Why
    It has no reserve. Other sources take up the rest or, if none can, the demands shrink in proportion.

    ## Example
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "400 kPa"
    supply_limit = "1.8 L/s"
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P1"
    type = "pump"
    pressure = "400 kPa"
    supply_limit = "3 L/s"
    ```
    """
    network = solved.network
    for index in network.instant.sources.tolist():
        source = network.nodes[index]
        if source.supply_limit and -solved.outflow[index] >= source.supply_limit * (1 - 1e-6):
            yield Problem(
                _("{id} is at its supply limit of {limit}.").format(
                    id=source.id, limit=litres_per_second(source.supply_limit)
                ),
                suggestion=_("Start another source, or shed demand."),
                context={"element": source.id},
            )
