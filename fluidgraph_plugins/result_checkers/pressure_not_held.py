from collections.abc import Iterator

import numpy as np

from fluidgraph_core import Network, Problem, Run, Solved, result_checker
from fluidgraph_core.diagnostics import Span
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.results import received


def _problem(network: Network, names: list[str], during: Span | None = None) -> Problem:
    vessels = [node.id for node in network.nodes if node.type == "expansion_vessel"]
    if vessels:
        message = _(
            "The circuit through {names} has no known pressure: {vessels} is out of service, cut off from it, or "
            "would have to feed an outflow."
        )
    else:
        message = _("The circuit through {names} has no known pressure: no source is joined to it.")
    return Problem(
        message.format(names=listing(names), vessels=listing(vessels)),
        suggestion=_("Its flows and verdicts hold while it stays full. Restore the vessel, or add a make-up supply."),
        context={"exchangers": names[:100], "count": len(names)},
        elements=[network.links[network.graph.link_index[name]] for name in names],
        during=during,
    )


def _over_run(run: Run) -> Iterator[Problem]:
    graph = run.network.graph
    adrift = (run.flow[:, graph.exchangers] > 0) & np.isnan(run.pressure[:, graph.start[graph.exchangers]])
    if during := run.span(np.count_nonzero(adrift, axis=1) > 0):
        yield _problem(run.network, [graph.link_ids[link] for link in graph.exchangers[adrift.any(axis=0)]], during)


@result_checker("pressure_not_held", over_run=_over_run)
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
    yield _problem(solved.network, names)
