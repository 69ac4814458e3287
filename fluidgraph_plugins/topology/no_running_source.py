from collections.abc import Iterator

from fluidgraph_core import Obstacle, Situation, topology_checker
from fluidgraph_core.language import _


@topology_checker("no_running_source", cost=0)
def no_running_source(situation: Situation) -> Iterator[Obstacle]:
    """Every source of the scenario has failed or is closed.

    ## Why
    Nothing sets a pressure, so there is no state to solve. Every load is `UNREACHABLE`.

    ## Example
    ```toml
    [[scenarios]]
    id = "blackout"
    failed = ["P1"]
    ```

    ## Fix
    ```toml
    [[nodes]]
    id = "P2"
    type = "pump"
    pressure = "400 kPa"
    state = "closed"

    [[valves]]
    id = "V2"
    from = "P2"
    to = "J1"
    resistance = 5e8

    [[scenarios]]
    id = "blackout"
    failed = ["P1"]
    opened = ["P2"]
    ```
    """
    if situation.is_dry:
        network = situation.network
        yield Obstacle(
            _("No source is running."),
            tuple((len(network.links) + network.instant.sources).tolist()),
            _("If a source stands by, list it under the scenario's 'opened'."),
        )
