"""The hooks. Each is called once for an engine, when first needed, and returns descriptors."""

from collections.abc import Iterable
from typing import Any

import pluggy

from fluidgraph_core.descriptors import (
    Catalog,
    Command,
    Explainer,
    Interpreter,
    Overlay,
    Reader,
    Renderer,
    ResultChecker,
    Simulator,
    Solver,
    TopologyChecker,
    Validator,
    Writer,
)
from fluidgraph_core.model.keys import Key
from fluidgraph_core.tools import Tool

hookspec = pluggy.HookspecMarker("fluidgraph")
hookimpl = pluggy.HookimplMarker("fluidgraph")


@hookspec
def fluidgraph_readers() -> Iterable[Reader]:
    """File formats that become a document."""
    return ()


@hookspec
def fluidgraph_overlays() -> Iterable[Overlay]:
    """Additions to a document from other files."""
    return ()


@hookspec
def fluidgraph_interpreters() -> Iterable[Interpreter]:
    """The way from plain tables to a network."""
    return ()


@hookspec
def fluidgraph_keys() -> Iterable[Key]:
    """Settings and element keys that the plugin owns."""
    return ()


@hookspec
def fluidgraph_validators() -> Iterable[Validator]:
    """Checks on a document."""
    return ()


@hookspec
def fluidgraph_topology_checkers() -> Iterable[TopologyChecker]:
    """Checks on each scenario before it is solved."""
    return ()


@hookspec
def fluidgraph_solvers() -> Iterable[Solver]:
    """Ways to a steady state."""
    return ()


@hookspec
def fluidgraph_result_checkers() -> Iterable[ResultChecker]:
    """Checks on a solved state."""
    return ()


@hookspec
def fluidgraph_simulators() -> Iterable[Simulator]:
    """The run over time."""
    return ()


@hookspec
def fluidgraph_explainers() -> Iterable[Explainer]:
    """The reasons for the verdicts on loads."""
    return ()


@hookspec
def fluidgraph_renderers() -> Iterable[Renderer]:
    """Output formats that are text."""
    return ()


@hookspec
def fluidgraph_writers() -> Iterable[Writer]:
    """Output formats that are files."""
    return ()


@hookspec
def fluidgraph_catalogs() -> Iterable[Catalog]:
    """Translations of messages."""
    return ()


@hookspec
def fluidgraph_tools() -> Iterable[Tool]:
    """Read-only tools that a language model may call. Each is given the workspace."""
    return ()


@hookspec
def fluidgraph_commands() -> Iterable[Command]:
    """Commands of the command line."""
    return ()


@hookspec
def fluidgraph_agent_domains() -> Iterable[Any]:
    """Domains of the agent: `fluidgraph_plugins.agent.Domain` objects."""
    return ()
