"""The hooks. Each is called once for an engine, when first needed, and returns descriptors."""

from collections.abc import Iterable
from typing import Any, Protocol

import pluggy

from fluidgraph_core.descriptors import (
    Catalog,
    Command,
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


class Hooks(Protocol):
    @hookspec
    def fluidgraph_readers(self) -> Iterable[Reader]:
        """File formats that become a document."""

    @hookspec
    def fluidgraph_overlays(self) -> Iterable[Overlay]:
        """Additions to a document from other files."""

    @hookspec
    def fluidgraph_keys(self) -> Iterable[Key]:
        """Settings and element keys that the plugin owns."""

    @hookspec
    def fluidgraph_validators(self) -> Iterable[Validator]:
        """Checks on a document."""

    @hookspec
    def fluidgraph_topology_checkers(self) -> Iterable[TopologyChecker]:
        """Checks on each scenario before it is solved."""

    @hookspec
    def fluidgraph_solvers(self) -> Iterable[Solver]:
        """Ways to a steady state."""

    @hookspec
    def fluidgraph_result_checkers(self) -> Iterable[ResultChecker]:
        """Checks on a solved state."""

    @hookspec
    def fluidgraph_simulators(self) -> Iterable[Simulator]:
        """The run over time."""

    @hookspec
    def fluidgraph_renderers(self) -> Iterable[Renderer]:
        """Output formats that are text."""

    @hookspec
    def fluidgraph_writers(self) -> Iterable[Writer]:
        """Output formats that are files."""

    @hookspec
    def fluidgraph_catalogs(self) -> Iterable[Catalog]:
        """Translations of messages."""

    @hookspec
    def fluidgraph_tools(self) -> Iterable[Tool]:
        """Read-only tools that a language model may call. Each is given the workspace."""

    @hookspec
    def fluidgraph_commands(self) -> Iterable[Command]:
        """Commands of the command line."""

    @hookspec
    def fluidgraph_agent_domains(self) -> Iterable[Any]:
        """Domains of the agent: `fluidgraph_plugins.agent.Domain` objects."""
