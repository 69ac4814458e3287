from collections.abc import Iterator

from fluidgraph_core import Node, Problem, Run, Solved, result_checker
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second
from fluidgraph_plugins.inspection.devices import SET_WITHIN


def _problem(source: Node, during: Span | None = None) -> Problem:
    limit = litres_per_second(source.supply_limit or 0.0)
    return Problem(
        _("{id} is at its supply limit of {limit}.").format(id=source.id, limit=limit),
        suggestion=_("Start another source, or shed demand."),
        context={"element": source.id},
        elements=[source],
        during=during,
    )


def _over_run(run: Run) -> Iterator[Problem]:
    for node in run.network.instant.sources.tolist():
        source = run.network.nodes[node]
        if source.supply_limit and (
            during := run.span(-run.inflow([node])[:, 0] >= source.supply_limit * (1 - SET_WITHIN))
        ):
            yield _problem(source, during)


@result_checker("supply_limit_reached", over_run=_over_run)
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
            yield _problem(source)
