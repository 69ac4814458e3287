"""The core's hooks. Each is called once for an engine, when first needed, and returns descriptors.

`fluidgraph plugins` calls them all. The built-in plugin declares more in `fluidgraph_plugins/hookspecs.py`.
"""

from collections.abc import Iterable
from typing import Protocol

import pluggy

from fluidgraph_core.checks import ModelChecker, ResultChecker, RunChecker, TopologyChecker, Validator
from fluidgraph_core.descriptors import Catalog, Command, Overlay, Reader, Renderer, Simulator, Solver, Writer
from fluidgraph_core.model.keys import Key
from fluidgraph_core.tools import Tool

hookspec = pluggy.HookspecMarker("fluidgraph")
hookimpl = pluggy.HookimplMarker("fluidgraph")


class Hooks(Protocol):
    @hookspec
    def fluidgraph_addhooks(self, pluginmanager: pluggy.PluginManager) -> None:
        """Declare hooks of your own with `pluginmanager.add_hookspecs`.

        Called as an engine is made, before any plugin's hooks are looked at. `engine.registry.collect("things")` then
        gives what `fluidgraph_things` returns, by name, and refuses what is not of the type that the spec states.
        """

    @hookspec
    def fluidgraph_readers(self) -> Iterable[Reader]:
        """File formats that become a document. Called when the first file is read."""

    @hookspec
    def fluidgraph_overlays(self) -> Iterable[Overlay]:
        """Additions to a document from other files. Called when the first document is made, before it is checked."""

    @hookspec
    def fluidgraph_keys(self) -> Iterable[Key]:
        """Settings and element keys that the plugin owns. Called when the first document or schema is made."""

    @hookspec
    def fluidgraph_validators(self) -> Iterable[Validator]:
        """Checks on a document. Called when the first is checked; each then sees every file and every what-if."""

    @hookspec
    def fluidgraph_topology_checkers(self) -> Iterable[TopologyChecker]:
        """Checks on each case before it is solved. Called when the first document is checked."""

    @hookspec
    def fluidgraph_solvers(self) -> Iterable[Solver]:
        """Ways to a steady state. Called when the first document is checked, since it may name a solver."""

    @hookspec
    def fluidgraph_result_checkers(self) -> Iterable[ResultChecker]:
        """Checks on a solved state. Called when the first document is checked. Each sees every analysis and run."""

    @hookspec
    def fluidgraph_model_checkers(self) -> Iterable[ModelChecker]:
        """Checks on a network as a whole. Called by the first audit, or when a rule is first named in a choice."""

    @hookspec
    def fluidgraph_run_checkers(self) -> Iterable[RunChecker]:
        """Checks on normal running. Called by the first audit, or when a rule is first named in a choice."""

    @hookspec
    def fluidgraph_simulators(self) -> Iterable[Simulator]:
        """Ways to a later hour. Called when a network is first loaded `at` a time, or an analysis looks ahead."""

    @hookspec
    def fluidgraph_renderers(self) -> Iterable[Renderer]:
        """Output formats that are text. Called when a format is first chosen."""

    @hookspec
    def fluidgraph_writers(self) -> Iterable[Writer]:
        """Output formats that are files. Called when a format or a file to write is first chosen."""

    @hookspec
    def fluidgraph_catalogs(self) -> Iterable[Catalog]:
        """Translations of messages. Called when a language other than English is first asked for."""

    @hookspec
    def fluidgraph_tools(self) -> Iterable[Tool]:
        """Read-only tools for a language model. Called when tools are first listed or used; each gets the workspace."""

    @hookspec
    def fluidgraph_commands(self) -> Iterable[Command]:
        """Commands of the command line. Called at every start of it, so import nothing heavy here."""
