from collections import defaultdict
from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.language import _
from fluidgraph_core.model import SOURCE_TYPES

_CLASHES = {
    frozenset({("prv", "to")}),
    frozenset({("prv", "to"), ("prv", "from")}),
    frozenset({("psv", "from")}),
    frozenset({("psv", "from"), ("psv", "to")}),
    frozenset({("prv", "to"), ("psv", "from")}),
    frozenset({("fcv", "to"), ("psv", "from")}),
    frozenset({("prv", "to"), ("fcv", "from")}),
}
"""Ends of two valves that cannot meet at one node."""


@validator("illegal_valve_arrangement")
def illegal_valve_arrangement(document: Document) -> Iterator[Problem]:
    """A prv, psv or fcv touches a source, or meets another so that both would govern one node.

    ## Why
    Two things would fix one pressure or one flow. As in EPANET, these are refused: prvs in series or with one outlet,
    psvs in series or with one inlet, a prv or an fcv that feeds a psv directly, and a prv that feeds an fcv directly.

    ## Example
    ```toml
    valves = [{ id = "Reducer", type = "prv", from = "P1", to = "L1", setting = "3.5 bar" }]
    ```

    ## Fix
    ```toml
    valves = [{ id = "V1", type = "prv", from = "J1", to = "L1", setting = "3.5 bar" }]
    ```
    """
    nodes, advice = document.references.nodes, _("Put a pipe and a junction between them.")
    met: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)  # by node: a valve for each kind of end
    for valve in document.rows["valves"]:
        for end in ("from", "to") if valve.type in ("prv", "psv", "fcv") else ():
            if (node := nodes.get(valve.values.get(end, ""))) is None:
                continue
            own, here = (str(valve.type), end), met[node.name]
            rivals = [
                name for other, name in here.items() if name != valve.name and frozenset({own, other}) in _CLASHES
            ]
            if node.type in SOURCE_TYPES - {"expansion_vessel"}:
                message = _("Valve '{name}' is joined directly to the source '{node}'.")
                yield Problem(message.format(name=valve.name, node=node.name), valve.path_of(end), advice)
            elif rivals:
                message = _("Valves '{other}' and '{name}' would both govern '{node}'.")
                yield Problem(
                    message.format(other=rivals[0], name=valve.name, node=node.name), valve.path_of(end), advice
                )
            here[own] = valve.name
