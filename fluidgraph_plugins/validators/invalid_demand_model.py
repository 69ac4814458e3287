import math
from collections.abc import Iterator
from functools import partial

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import OPTION, examine, loads_of
from fluidgraph_core.language import _


@validator("invalid_demand_model")
def invalid_demand_model(document: Document) -> Iterator[Problem]:
    """Demand is pressure-driven, but a load has no range of pressure over which its draw rises.

    ## Why
    A load draws nothing at `zero_flow_pressure`, and all it needs at `full_flow_pressure` or, without that, at its own
    `min_pressure`. The second must exist and be the higher.

    ## Example
    ```toml
    network.demand_model = "pressure"
    nodes = [{ id = "J1", type = "junction", demand = "1 L/s" }]
    ```

    ## Fix
    ```toml
    network.demand_model = "pressure"
    nodes = [{ id = "J1", type = "junction", demand = "1 L/s", min_pressure = "2 bar" }]
    ```
    """
    network = document.rows["network"][0]
    if network.values.get("demand_model") != "pressure" or "zero_flow_pressure" in network.faulty:
        return
    if network.states("full_flow_pressure"):
        yield from _too_low(network, "full_flow_pressure", network)
    else:
        yield from examine(loads_of(document), partial(_own_range, network))


def _own_range(network: Row, load: Row) -> Iterator[Problem]:
    if load.type == "junction" and not load.states("min_pressure"):
        message = _("'{name}' draws by its pressure, but nothing says at which it draws in full.")
        advice = _("Give it a min_pressure, or state full_flow_pressure under [network].")
        yield Problem(message.format(name=load.name), load.path, advice, field="min_pressure")
    yield from _too_low(network, "min_pressure", load)


def _too_low(network: Row, key: str, row: Row) -> Iterator[Problem]:
    if row.values.get(key, math.inf) <= network.values.get("zero_flow_pressure", 0.0):
        message = _("The {key} of '{name}' is not above zero_flow_pressure.").format(key=key, name=row.name)
        path = network.path_of("zero_flow_pressure") if row.path_of(key) == OPTION else row.path_of(key)
        yield Problem(message, path, _("The pressure for a full draw must be the higher of the two."))
