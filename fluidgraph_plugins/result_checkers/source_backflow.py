from collections.abc import Iterator

from fluidgraph_core import Node, Problem, Run, Solved, result_checker
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second
from fluidgraph_plugins.inspection.devices import TRICKLE


def _problem(source: Node, flow: float, during: Span | None = None) -> Problem:
    return Problem(
        _("{flow} runs backwards into {id}.").format(id=source.id, flow=litres_per_second(flow)),
        suggestion=_("If the pump has a non-return valve, add it as a valve of type 'check'."),
        context={"element": source.id},
        elements=[source],
        during=during,
    )


def _over_run(run: Run) -> Iterator[Problem]:
    pumps = [node for node in run.network.instant.sources.tolist() if run.network.nodes[node].type == "pump"]
    for column, flow, during in run.above(run.inflow(pumps), TRICKLE):
        yield _problem(run.network.nodes[pumps[column]], flow, during)


@result_checker("source_backflow", over_run=_over_run)
def source_backflow(solved: Solved) -> Iterator[Problem]:
    """Water runs backwards into a `pump` source.

    ## Why
    A pump holds its outlet pressure whichever way water flows, so a stronger source feeds a weaker one. A real pump
    usually has a non-return valve, but none is assumed.

    ## Example
    ```toml
    [[nodes]]
    id = "P2"
    type = "pump"
    pressure = "300 kPa"

    [[valves]]
    id = "V2"
    from = "P2"
    to = "J1"
    resistance = 5e8
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P2"
    type = "pump"
    pressure = "300 kPa"

    [[valves]]
    id = "V2"
    type = "check"
    from = "P2"
    to = "J1"
    resistance = 5e8
    ```
    """
    network = solved.network
    for index in network.instant.sources.tolist():
        source = network.nodes[index]
        if source.type == "pump" and solved.outflow[index] > TRICKLE:
            yield _problem(source, solved.outflow[index])
