from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import layout_is_known, loads_of
from fluidgraph_core.interpreter.connectivity import Connectivity, inflows, one_way_links
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing


@validator("undriven_exchanger", "warning")
def undriven_exchanger(document: Document) -> Iterator[Problem]:
    """No pump can drive water through an exchanger, from its first node to its second, even with every link open.

    ## Why
    It is out of service in every scenario. Usually the circuit lacks its pump or its return, or the exchanger, a pump
    or a check valve is drawn backwards.

    ## Example
    ```toml
    fluid.density = 1000
    nodes = [{ id = "Supply", type = "junction" }, { id = "Return", type = "expansion_vessel", pressure = "1.5 bar" }]
    inline_pumps = [{ id = "Pump", from = "Supply", to = "Return", curve = [["5 L/s", "6 m"]] }]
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
    exchangers, pumps = document.rows["exchangers"], document.rows["inline_pumps"]
    if not exchangers or not layout_is_known(document):
        return
    sources = [row.name for row in document.nodes if row.type in ("pump", "reservoir", "tank")]
    entries = [*sources, *inflows(document)]
    exits = [
        *sources,
        *(row.name for row in (*loads_of(document), *(n for n in document.nodes if n.states("emitter")))),
    ]
    if len({*entries, *exits}) < 2:  # water must leave elsewhere than it enters
        entries = exits = []
    connectivity, one_way = Connectivity(document), one_way_links(document).union(exchangers)
    unfed = connectivity.unreached([*entries, *(pump.values["to"] for pump in pumps)], one_way)
    undrained = connectivity.unreached([*exits, *(pump.values["from"] for pump in pumps)], one_way, upstream=True)
    if idle := [row for row in exchangers if row.values["from"] in unfed or row.values["to"] in undrained]:
        names = [row.name for row in idle]
        yield Problem(
            _("No pump can drive water through {names}.").format(names=listing(names)),
            idle[0].path,
            _("Check that a pump, a way there and a way back exist, and that each link is drawn along the flow."),
            {"exchangers": names[:100], "count": len(names)},
        )
