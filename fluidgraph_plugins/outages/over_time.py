"""Outages over time, judged against normal running."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from fluidgraph_core import Engine, InputError, Network, Situation, Status
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import pressure_controls
from fluidgraph_plugins.outages.candidates import candidates_of
from fluidgraph_plugins.outages.harm import Baseline, Harm
from fluidgraph_plugins.outages.screening import screen
from fluidgraph_plugins.outages.solver_hooks import OUTAGE, Stepper
from fluidgraph_plugins.outages.trace import Trace

Seconds = int | Ints
"""One time for all cases, or one for each."""


class OutageStudy:
    """Runs `situation`, whose network is as written, and judges outages between `start` and `until`.

    `demand="fixed"` keeps fixed demands whole at any pressure. Options share the marks of `marks_from`.
    """

    def __init__(
        self,
        engine: Engine,
        situation: Situation,
        start: int,
        until: int,
        solver: str | None = None,
        *,
        demand: str = "pressure",
        marks_from: "OutageStudy | None" = None,
    ) -> None:
        self.engine, self.situation, self.network = engine, situation, situation.network
        stepper = _stepper(engine, self.network, solver)
        self.start, self.until, self.solver = start, until, stepper.name
        self._runs = stepper.prepare(engine, situation, start, until)
        self.loads, self.candidates = self._runs.loads, candidates_of(situation, situation.in_service)
        marks = self._runs.baseline.marks
        if marks_from:
            marks = marks_from.baseline.marks.moved(marks_from.load_ids, self.load_ids)
        self.baseline: Baseline = evolve(self._runs.baseline, marks=marks, shrinking=demand == "pressure")

        within = (marks.times <= until) & (np.append(marks.times[1:], until + 1) > start)
        worst = np.zeros(len(self.loads), np.int64)
        worst[marks.weak] = marks.table["status"][within].max(axis=0, initial=0)
        self.unjudged: Flags = worst == Status.UNREACHABLE
        """By load: normal running cuts it off, or takes it below zero, at some time."""
        self.already_low: Flags = (worst >= Status.LOW_FLOW) & ~self.unjudged
        if self.unjudged.any() and not marks_from:
            # Marks look an hour ahead, but a fire tank that runs dry after its required duration is no fault.
            self.unjudged &= (self.normal.statuses >= Status.LOW_FLOW).any(axis=0)

    @property
    def load_ids(self) -> list[str]:
        return self.network.graph.load_ids(self.loads)

    @cached_property
    def normal(self) -> Trace:
        return self._runs.normal()

    def judge(
        self,
        failures: Ints,
        detailed: bool = False,
        *,
        start: Seconds | None = None,
        duration: Seconds | None = None,
        until: Seconds | None = None,
        spared: Flags | None = None,
        stop_at_harm: bool = False,
    ) -> Harm:
        """As `Study.judge`. A case ends with its outage, or `until` later. `spared` loads are not judged."""
        failures = np.ascontiguousarray(failures, np.int64)
        outages = self._outages(len(failures), start, duration, until)
        spared = np.zeros(len(self.loads), bool) if spared is None else spared
        harm = self._runs.judge(self.baseline, failures, outages, detailed, spared, stop_at_harm)
        refused, warnings = screen(self.engine, self.situation, self.solver, failures)
        harm.give_up(refused)
        return evolve(harm, warnings=warnings) if warnings else harm

    def trace(
        self, elements: Iterable[int], start: int | None = None, duration: int | None = None, until: int | None = None
    ) -> Trace:
        """One case, by the same steps. It goes on to the study's end, and with no `duration` is never repaired."""
        until = self.until if until is None else until
        outage = self._outages(1, start, until + 1 if duration is None else duration, until)
        return self._runs.trace(self.baseline, np.array([list(elements)], np.int64), outage)

    def _outages(
        self, count: int, start: Seconds | None, duration: Seconds | None, until: Seconds | None
    ) -> NDArray[np.void]:
        outages = np.empty(count, OUTAGE)
        outages["start"] = start = self.start if start is None else start
        outages["repair"] = (self.until if until is None else until) if duration is None else start + duration
        outages["until"] = outages["repair"] if until is None else until
        if (outages["start"] < self.start).any() or (outages["until"] > self.until).any():
            raise ValueError(f"normal running covers {self.start} to {self.until} s alone")
        return outages


def _stepper(engine: Engine, network: Network, solver: str | None) -> Stepper:
    """The chosen solver's. `tree` is exact where it applies, so another that can run stands in for it."""
    steppers: dict[str, Stepper] = engine.registry.collect("steppers")
    choice = solver or network.options.solver
    if choice in steppers or choice.lower() in ("auto", "tree", "looped"):
        stepper: Stepper = engine.registry.get("steppers", choice if choice in steppers else "looped")
        return stepper
    engine.registry.get("solvers", choice, "auto")
    message = _("The solver '{name}' solves single instants, and cannot run a network over time.").format(name=choice)
    raise InputError.of("unknown_solver", message, _("Choose an instant with --at 0:00, or use --solver looped."))


def _has_memory(network: Network) -> bool:
    """Whether its state at a time depends on what went before."""
    controls = len(network.controls) > len(pressure_controls(network))
    return controls or bool(network.rules) or any(network.nodes[k].stores for k in network.instant.sources.tolist())


def varies_with_time(network: Network) -> bool:
    if _has_memory(network):
        return True
    changing = {pattern.id for pattern in network.patterns if len(set(pattern.factors)) > 1}
    return bool(changing) and (
        any(element.pattern in changing for element in network.elements)
        or any(further.pattern in changing for node in network.nodes for further in node.demands)
    )


def advance(engine: Engine, network: Network, seconds: int) -> Network:
    """The network as normal running leaves it at a time. Raises `InputError` if that ends before."""
    if not (_has_memory(network) or network.controls):
        return evolve(network, at=float(seconds), origin=network)
    return _stepper(engine, network, "auto").prepare(engine, Situation(network), seconds, seconds).network_at(seconds)
