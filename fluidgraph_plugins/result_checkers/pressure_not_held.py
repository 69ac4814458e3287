from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Problem, Solved, result_checker
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import received


@result_checker("pressure_not_held")
def pressure_not_held(solved: Solved) -> Iterator[Problem]:
    """Water circulates where nothing sets its pressure, so the pressures there are null.

    ## Why
    Pumps and losses fix the flows of a closed circuit, but not its level of pressure. That takes an expansion vessel
    which is in service and joined to the circuit. A vessel supplies nothing, so it cannot hold the level against an
    open load, an emitter or a leak either. The flows and verdicts stand for as long as the circuit stays full.

    ## Example
    ```toml
    fluid.density = 1000
    nodes = [{ id = "Supply", type = "junction" }, { id = "Vessel", type = "expansion_vessel", pressure = "1.5 bar" }]
    inline_pumps = [{ id = "Pump", from = "Vessel", to = "Supply", curve = [["5 L/s", "6 m"]] }]
    exchangers = [{ id = "Coil", from = "Supply", to = "Vessel", required_flow = "5 L/s", min_flow = "4 L/s", kv = 24 }]
    scenarios = [{ id = "burst", failed = ["Vessel"] }]
    ```

    ## Fix
    ```toml
    fluid.density = 1000
    nodes = [{ id = "Supply", type = "junction" }, { id = "Vessel", type = "expansion_vessel", pressure = "1.5 bar" }]
    inline_pumps = [{ id = "Pump", from = "Vessel", to = "Supply", curve = [["5 L/s", "6 m"]] }]
    exchangers = [{ id = "Coil", from = "Supply", to = "Vessel", required_flow = "5 L/s", min_flow = "4 L/s", kv = 24 }]
    ```
    """
    if not len(solved.network.graph.exchangers):
        return
    instant, state = solved.network.instant, solved.state
    adrift = instant.is_exchanger & (received(solved.network, state) > 0) & ~state.supplied[instant.loads]
    if not adrift.any():
        return
    names = np.array(solved.network.graph.load_ids(instant.loads))[adrift].tolist()
    vessels = [node.id for node in solved.network.nodes if node.type == "expansion_vessel"]
    if vessels:
        message = _(
            "The circuit through {names} has no known pressure: {vessels} is out of service, cut off from it, or "
            "would have to feed an outflow."
        )
    else:
        message = _("The circuit through {names} has no known pressure: no source is joined to it.")
    yield Problem(
        message.format(names=listing(names), vessels=listing(vessels)),
        suggestion=_("Its flows and verdicts hold while it stays full. Restore the vessel, or add a make-up supply."),
        context={"exchangers": names[:100], "count": len(names)},
    )
