"""FluidGraph: which loads of a pipe network lose service when something fails, and why."""

from fluidgraph_core.checks import (
    ModelChecker,
    ResultChecker,
    RunChecker,
    TopologyChecker,
    Validator,
    model_checker,
    parameter,
    result_checker,
    run_checker,
    topology_checker,
    validator,
)
from fluidgraph_core.descriptors import Catalog, Command, Overlay, Reader, Renderer, Solver, Source, Writer
from fluidgraph_core.diagnostics import Diagnostic, InputError, Problem
from fluidgraph_core.document.document import Document, Parsed, Place
from fluidgraph_core.engine import Engine, analyze, default_engine, load, load_data, load_text, speaking
from fluidgraph_core.hookspecs import hookimpl, hookspec
from fluidgraph_core.model.elements import Link, Node, Scenario
from fluidgraph_core.model.keys import Key
from fluidgraph_core.model.network import Network
from fluidgraph_core.model.situation import Situation
from fluidgraph_core.results.analysis import AnalysisResult, LinkResult, LoadResult, NodeResult, ServiceResult
from fluidgraph_core.results.doubts import Doubt
from fluidgraph_core.results.presenting import Presentable, RenderOptions
from fluidgraph_core.results.run import Run
from fluidgraph_core.results.solved import Solved
from fluidgraph_core.results.state import LinkState, Obstacle, State
from fluidgraph_core.results.verdicts import Status
from fluidgraph_core.units import Dimension

__all__ = [
    "AnalysisResult",
    "Catalog",
    "Command",
    "Diagnostic",
    "Dimension",
    "Document",
    "Doubt",
    "Engine",
    "InputError",
    "Key",
    "Link",
    "LinkResult",
    "LinkState",
    "LoadResult",
    "ModelChecker",
    "Network",
    "Node",
    "NodeResult",
    "Obstacle",
    "Overlay",
    "Parsed",
    "Place",
    "Presentable",
    "Problem",
    "Reader",
    "RenderOptions",
    "Renderer",
    "ResultChecker",
    "Run",
    "RunChecker",
    "Scenario",
    "ServiceResult",
    "Situation",
    "Solved",
    "Solver",
    "Source",
    "State",
    "Status",
    "TopologyChecker",
    "Validator",
    "Writer",
    "analyze",
    "default_engine",
    "hookimpl",
    "hookspec",
    "load",
    "load_data",
    "load_text",
    "model_checker",
    "parameter",
    "result_checker",
    "run_checker",
    "speaking",
    "topology_checker",
    "validator",
]
