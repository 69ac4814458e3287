from collections import Counter
from typing import Any

from attrs import frozen

from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_core.tools import Reply, tool
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import NetworkInput, Paging
from fluidgraph_plugins.tools.runtime.workspace import Workspace


@frozen
class Arguments(Paging, NetworkInput):
    pass


@tool(Arguments, positional=("path",))
def parse_network(workspace: Workspace, given: Arguments) -> Reply:
    """Read and check a pipe network, and remember it for the other tools. Call this first.

    Returns counts of its elements by type, its scenarios, and the ids of its sources, loads and links. An invalid
    network gives every error at once, each with a location and a suggestion, and leaves no network loaded: mend the
    text (read_file shows it) and pass it as toml. Never invent a missing number; ask the user for it. Where errors
    were left out, repeat the call with offset set to the number seen so far.
    """
    network = workspace.network(given)
    nodes = network.nodes
    lists: dict[str, list[Any]] = {
        "scenarios": [
            {key: getattr(scenario, key) for key in ("id", "description", "extends", "failed", "closed", "opened")}
            for scenario in network.scenarios
        ],
        "sources": [node.id for node in nodes if node.type in SOURCE_TYPES],
        "loads": network.graph.load_ids(network.instant.loads),
        "links": [link.id for link in network.links],
    }
    lists |= {name: [row.id for row in rows] for name in ("groups", "services") if (rows := getattr(network, name))}
    counts = {
        "nodes": len(nodes),
        **{name: len(items) for name, items in lists.items()},
        "by_type": Counter(element.type for element in network.elements),
    }
    pages = {name: Page(items, given.offset, given.limit) for name, items in lists.items()}
    return Reply({"network": network.name, "counts": counts, **pages}, network.warnings)
