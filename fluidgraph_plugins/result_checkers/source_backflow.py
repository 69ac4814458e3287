from collections.abc import Iterator

from fluidgraph_core import Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_core.units import litres_per_second
from fluidgraph_plugins.result_checkers import TRICKLE


@result_checker("source_backflow")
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
            yield Problem(
                _("{flow} runs backwards into {id}.").format(
                    id=source.id, flow=litres_per_second(solved.outflow[index])
                ),
                suggestion=_("If the pump has a non-return valve, add it as a valve of type 'check'."),
                context={"element": source.id},
            )
