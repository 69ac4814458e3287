"""The hooks that the built-in plugin declares. Like the core's, each is called once and returns descriptors."""

from collections.abc import Iterable
from typing import Any, Protocol

from fluidgraph_core import hookspec
from fluidgraph_plugins.outages import BatchJudge, Stepper
from fluidgraph_plugins.outages.fires import FireSolver
from fluidgraph_plugins.studies import Study


class Hooks(Protocol):
    @hookspec
    def fluidgraph_studies(self) -> Iterable[Study[Any]]:
        """Studies, each of which becomes a command, a tool and a form of the app.

        Called when the commands or the tools are listed, or a command is run that `fluidgraph_commands` does not give.
        """

    @hookspec
    def fluidgraph_judges(self) -> Iterable[BatchJudge]:
        """A solver's quicker way through many cases at one instant. Called when a study first judges such cases.

        Each has the name of its solver. Without one, that solver gets the cases one by one.
        """

    @hookspec
    def fluidgraph_steppers(self) -> Iterable[Stepper]:
        """A solver's run over time. Called when a network is first run, by a simulation, a study or an audit.

        Each has the name of its solver. Without one, that solver knows only instants.
        """

    @hookspec
    def fluidgraph_fire_solvers(self) -> Iterable[FireSolver]:
        """A solver's way to try fire flows. Called by the first study of fire flow. Each has the name of its solver."""

    @hookspec
    def fluidgraph_agent_domains(self) -> Iterable[Any]:
        """What the agent can talk about: `fluidgraph_plugins.agent.Domain` objects. Called when the agent starts."""
