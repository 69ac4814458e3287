from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import layout_is_known
from fluidgraph_core.language import _


@validator("self_loop")
def self_loop(document: Document) -> Iterator[Problem]:
    """A link starts and ends at the same node.

    ## Why
    It can carry nothing, and the node that it was meant to reach is probably left without supply.

    ## Example
    ```toml
    [[valves]]
    id = "V1"
    from = "J1"
    to = "J1"
    resistance = 5e8
    ```

    ## Fix
    ```toml
    [[valves]]
    id = "V1"
    from = "J1"
    to = "L1"
    resistance = 5e8
    ```
    """
    for link in () if layout_is_known(document) else document.links:
        if (node := link.values.get("to")) is not None and node == link.values.get("from"):
            message = _("'{name}' starts and ends at '{node}'.").format(name=link.name, node=node)
            yield Problem(message, (*link.path, "to"), _("Join it to two different nodes."), {"node": node})
