"""The built-in plugin. It lists nothing: a descriptor defined in a module of the right package is found."""

import pkgutil
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from pluggy import PluginManager

from fluidgraph_core import (
    Catalog,
    Command,
    Diagnostic,
    ModelChecker,
    Overlay,
    Reader,
    Renderer,
    ResultChecker,
    RunChecker,
    Solver,
    TopologyChecker,
    Validator,
    Writer,
    hookimpl,
)
from fluidgraph_core.descriptors import Simulator
from fluidgraph_core.diagnostics import internal_error
from fluidgraph_core.plugins import CRASHES
from fluidgraph_core.tools import Tool
from fluidgraph_plugins.hookspecs import Hooks
from fluidgraph_plugins.outages import BatchJudge, Stepper
from fluidgraph_plugins.outages.fires import FireSolver
from fluidgraph_plugins.studies import Study

T = TypeVar("T")
_WITH_STUDIES = ("audit", "reliability", "simulation")
"""The packages whose public names include studies."""


def module_names(package: str) -> list[str]:
    path = import_module(f"fluidgraph_plugins.{package}").__path__
    return [module.name for module in pkgutil.iter_modules(path) if not module.name.startswith("_")]


def discover(package: str, kind: type[T]) -> Iterator[T | Diagnostic]:
    """A module that cannot be imported costs only itself: the registry is told of it in place of its descriptors."""
    for name in module_names(package):
        try:
            module = import_module(f"fluidgraph_plugins.{package}.{name}")
        except CRASHES as error:
            yield internal_error(error, f"{package}.{name}")
        else:
            yield from (value for value in vars(module).values() if isinstance(value, kind))


@hookimpl
def fluidgraph_addhooks(pluginmanager: PluginManager) -> None:
    pluginmanager.add_hookspecs(Hooks)


@hookimpl
def fluidgraph_readers() -> Iterator[Reader | Diagnostic]:
    return discover("readers", Reader)


@hookimpl
def fluidgraph_overlays() -> Iterator[Overlay | Diagnostic]:
    return discover("readers", Overlay)


@hookimpl
def fluidgraph_validators() -> Iterator[Validator | Diagnostic]:
    return discover("validators", Validator)


@hookimpl
def fluidgraph_topology_checkers() -> Iterator[TopologyChecker | Diagnostic]:
    return discover("topology", TopologyChecker)


@hookimpl
def fluidgraph_solvers() -> Iterator[Solver | Diagnostic]:
    return discover("solvers", Solver)


@hookimpl
def fluidgraph_judges() -> Iterator[BatchJudge | Diagnostic]:
    return discover("solvers", BatchJudge)


@hookimpl
def fluidgraph_fire_solvers() -> Iterator[FireSolver | Diagnostic]:
    return discover("solvers", FireSolver)


@hookimpl
def fluidgraph_steppers() -> Iterator[Stepper | Diagnostic]:
    return discover("solvers", Stepper)


@hookimpl
def fluidgraph_simulators() -> list[Simulator]:
    return [import_module("fluidgraph_plugins.simulation.instants").simulator]


@hookimpl
def fluidgraph_result_checkers() -> Iterator[ResultChecker | Diagnostic]:
    return discover("result_checkers", ResultChecker)


@hookimpl
def fluidgraph_model_checkers() -> Iterator[ModelChecker | Diagnostic]:
    return discover("model_checkers", ModelChecker)


@hookimpl
def fluidgraph_run_checkers() -> Iterator[RunChecker | Diagnostic]:
    return discover("run_checkers", RunChecker)


@hookimpl
def fluidgraph_renderers() -> Iterator[Renderer | Diagnostic]:
    return discover("renderers", Renderer)


@hookimpl
def fluidgraph_writers() -> Iterator[Writer | Diagnostic]:
    return discover("writers", Writer)


@hookimpl
def fluidgraph_catalogs() -> Iterator[Catalog | Diagnostic]:
    return discover("languages", Catalog)


@hookimpl
def fluidgraph_studies() -> Iterator[Study[Any]]:
    packages = (import_module(f"fluidgraph_plugins.{name}") for name in _WITH_STUDIES)
    return (value for package in packages for value in vars(package).values() if isinstance(value, Study))


@hookimpl
def fluidgraph_tools() -> Iterator[Tool | Diagnostic]:
    return discover("tools", Tool)


@hookimpl
def fluidgraph_agent_domains() -> Iterator[Any]:
    return (import_module(f"fluidgraph_plugins.domains.{name}.domain").DOMAIN for name in module_names("domains"))


@hookimpl
def fluidgraph_commands() -> list[Command]:
    return [Command(name, partial(_command, name)) for name in module_names("cli.commands")]


def _command(name: str) -> Any:
    return import_module(f"fluidgraph_plugins.cli.commands.{name}").command
