from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.interpreter import layout_is_known, may_hold
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("unknown_endpoint")
def unknown_endpoint(document: Document) -> Iterator[Problem]:
    """A link starts or ends at a node that the file does not define.

    ## Why
    The link would join nothing. Ids are case-sensitive. The context lists the nodes, or in a big file the nearest few.

    ## Example
    ```toml
    [[valves]]
    id = "V1"
    from = "J1"
    to = "L11"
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
    if layout_is_known(document):
        return
    nodes = document.references.nodes
    names = Names(nodes)
    message, advice = _("'{name}' is joined to '{node}', which is not a node."), _("Name a node, or define this one.")
    to_link = _("'{name}' is joined to '{node}', which is a link. Links meet only at nodes, such as a junction.")
    for link in document.links:
        for end in ("from", "to"):
            node = link.values.get(end)
            if node is not None and node not in nodes and not may_hold(document, node, "nodes"):
                yield misnamed(
                    (to_link if node in document.references.links else message).format(name=link.name, node=node),
                    (*link.path, end),
                    advice,
                    {"referenced_node": node},
                    name=node,
                    known=names,
                    listed_as="available_nodes",
                )
