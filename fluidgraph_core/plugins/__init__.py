"""Finding the plugins and running what they supply."""

from fluidgraph_core.plugins.checking import file_order, prepare_document, shortened, warning_of, without_repeats
from fluidgraph_core.plugins.reading import MOST_MEGABYTES, check_encoding, refusal, source_of
from fluidgraph_core.plugins.registry import BUILTIN, CHECK_KINDS, CRASHES, Registry
from fluidgraph_core.plugins.scenario_checking import document_of, whole_document_of
from fluidgraph_core.plugins.solver_choice import check_topology, solve, topology_checkers

__all__ = [
    "BUILTIN",
    "CHECK_KINDS",
    "CRASHES",
    "MOST_MEGABYTES",
    "Registry",
    "check_encoding",
    "check_topology",
    "document_of",
    "file_order",
    "prepare_document",
    "refusal",
    "shortened",
    "solve",
    "source_of",
    "topology_checkers",
    "warning_of",
    "whole_document_of",
    "without_repeats",
]
