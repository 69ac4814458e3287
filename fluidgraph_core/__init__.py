"""FluidGraph: which loads of a pipe network lose service when something fails, and why."""

from fluidgraph_core.descriptors import (
    Catalog,
    Command,
    Reader,
    Renderer,
    RenderOptions,
    ResultChecker,
    Solver,
    Source,
    TopologyChecker,
    Validator,
    result_checker,
    topology_checker,
    validator,
)
from fluidgraph_core.diagnostics import Diagnostic, InputError, Problem
from fluidgraph_core.document import Document, Parsed, Place
from fluidgraph_core.elements import Link, Node, Scenario
from fluidgraph_core.engine import Engine, analyze, default_engine, load, load_data, load_text
from fluidgraph_core.hookspecs import hookimpl
from fluidgraph_core.keys import Key
from fluidgraph_core.language import speaking
from fluidgraph_core.network import Network
from fluidgraph_core.presenting import Presentable
from fluidgraph_core.results import AnalysisResult, LinkResult, LoadResult, NodeResult
from fluidgraph_core.situation import Situation
from fluidgraph_core.solved import Solved
from fluidgraph_core.state import Harm, LinkState, Obstacle, State
from fluidgraph_core.study import Study
from fluidgraph_core.units import Dimension
from fluidgraph_core.verdicts import Status

__all__ = [
    "AnalysisResult",
    "Catalog",
    "Command",
    "Diagnostic",
    "Dimension",
    "Document",
    "Engine",
    "Harm",
    "InputError",
    "Key",
    "Link",
    "LinkResult",
    "LinkState",
    "LoadResult",
    "Network",
    "Node",
    "NodeResult",
    "Obstacle",
    "Parsed",
    "Place",
    "Presentable",
    "Problem",
    "Reader",
    "RenderOptions",
    "Renderer",
    "ResultChecker",
    "Scenario",
    "Situation",
    "Solved",
    "Solver",
    "Source",
    "State",
    "Status",
    "Study",
    "TopologyChecker",
    "Validator",
    "analyze",
    "default_engine",
    "hookimpl",
    "load",
    "load_data",
    "load_text",
    "result_checker",
    "speaking",
    "topology_checker",
    "validator",
]
