from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import layout_is_known
from fluidgraph_core.interpreter.connectivity import Connectivity
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES


@validator("circuit_without_pressure")
def circuit_without_pressure(document: Document) -> Iterator[Problem]:
    """A circuit with an exchanger has no expansion vessel, and no other source, to set its pressure.

    ## Why
    Pumps and losses fix only the differences of pressure round a closed circuit. The level comes from the vessel.

    ## Example
    ```toml
    fluid.density = 1000
    nodes = [{ id = "Supply", type = "junction" }, { id = "Return", type = "junction" }]
    inline_pumps = [{ id = "Pump", from = "Return", to = "Supply", curve = [["5 L/s", "6 m"]] }]
    exchangers = [{ id = "Coil", from = "Supply", to = "Return", required_flow = "5 L/s", min_flow = "4 L/s", kv = 24 }]
    ```

    ## Fix
    ```toml
    fluid.density = 1000
    nodes = [{ id = "Supply", type = "junction" }, { id = "Return", type = "expansion_vessel", pressure = "1.5 bar" }]
    inline_pumps = [{ id = "Pump", from = "Return", to = "Supply", curve = [["5 L/s", "6 m"]] }]
    exchangers = [{ id = "Coil", from = "Supply", to = "Return", required_flow = "5 L/s", min_flow = "4 L/s", kv = 24 }]
    ```
    """
    if document.rows["exchangers"] and layout_is_known(document):
        connectivity = Connectivity(document)
        unjoined = connectivity.unreached(row.name for row in document.nodes if row.type in SOURCE_TYPES)
        message = _("Nothing sets the pressure of the circuit through {names}.")
        advice = _("Add a node of type expansion_vessel, with its pressure, and join it to the circuit.")
        yield from connectivity.by_group(document.rows["exchangers"], "from", unjoined, message, advice)
