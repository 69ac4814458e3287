"""Finding the plugins and running what they supply."""

from fluidgraph_core.plugins.reading import MOST_MEGABYTES, check_encoding, refusal, source_of
from fluidgraph_core.plugins.registry import BUILTIN, CRASHES, Registry
from fluidgraph_core.plugins.solver_choice import check_topology, solve, topology_checkers

__all__ = [
    "BUILTIN",
    "CRASHES",
    "MOST_MEGABYTES",
    "Registry",
    "check_encoding",
    "check_topology",
    "refusal",
    "solve",
    "source_of",
    "topology_checkers",
]
