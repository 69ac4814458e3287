"""Outages over time, judged against normal running."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from attrs import evolve

from fluidgraph_core import AnalysisResult, Engine, InputError, Network, Situation, Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import pressure_controls
from fluidgraph_plugins.cancelling import interruptibly
from fluidgraph_plugins.outages.candidates import candidates_of
from fluidgraph_plugins.outages.cases import Cases
from fluidgraph_plugins.outages.evaluator import Conditions, Evaluator
from fluidgraph_plugins.outages.groups import without_groups
from fluidgraph_plugins.outages.harm import Harm
from fluidgraph_plugins.outages.screening import screen
from fluidgraph_plugins.outages.solver_hooks import Runs, Stepper
from fluidgraph_plugins.outages.timetable import Timetable, counted_from_the_outage
from fluidgraph_plugins.outages.trace import Trace

_TIMES, _TIME_TABLES = ("first_harm", "first_dry", "solved_for"), ("first_harmed", "first_dry", "empty_at")


class RunEvaluator(Evaluator):
    """Runs the situation, whose network is as written, and judges the cases within the span against that."""

    over_time = True

    def __init__(self, conditions: Conditions, alike: Iterable["RunEvaluator"] = ()) -> None:
        """Those `alike` run the same situation, and one of them may have recorded these times already."""
        super().__init__(conditions)
        stepper, other = _stepper(self.engine, self.network, conditions.solver), conditions.marks_from
        self.start, self.until = start, until = conditions.span or (0, 0)
        self.solver, self.timetable = stepper.name, Timetable(self.engine, self.situation)
        since = 0 if self.timetable.may_precede else start
        recorded = next(filter(None, (each._runs.within(since, until) for each in alike)), None)
        runs = recorded or interruptibly(lambda: stepper.prepare(self.engine, self.situation, since, until))
        self._runs: Runs = runs
        self.loads, self.candidates = runs.loads, candidates_of(self.situation, self.situation.in_service)
        baseline = runs.baseline.by_marks_of(other.baseline, other.load_ids, self.load_ids) if other else runs.baseline
        marks = baseline.marks
        self.baseline = evolve(
            baseline,
            pressure_driven=conditions.demand == "pressure",
            dry_below=conditions.dry_below,
            longer_than=conditions.longer_than,
        )

        within = (marks.times <= until) & (np.append(marks.times[1:], until + 1) > start)
        worst = np.zeros(len(self.loads), np.int64)
        worst[marks.weak] = marks.table["status"][within].max(axis=0, initial=0)
        self.lost_already, self.unjudged = np.zeros(len(self.loads), bool), worst == Status.UNREACHABLE
        self.already_failing = (worst >= Status.LOW_FLOW) & ~self.unjudged
        if self.unjudged.any() and not other:
            # Marks look an hour ahead, but a fire tank that runs dry after its required duration is no fault.
            self.unjudged &= (self.normal.statuses >= Status.LOW_FLOW).any(axis=0)
        self.already_failing |= self.unjudged | baseline.too_high

    @cached_property
    def normal(self) -> Trace:
        return self._runs.normal(self.baseline)

    @property
    def tanks(self) -> Ints:
        return self.normal.tanks

    @property
    def base_solved(self) -> bool:
        return self.normal.supported

    @property
    def nbytes(self) -> int:
        return self._runs.nbytes

    def trace(self, case: Cases) -> Trace:
        """One case, by the same steps as among others."""
        case, lead = self._timetabled(case)
        trace = interruptibly(lambda: self._runs.trace(self.baseline, case))
        if lead.any():
            for times in (*(trace.figures[name] for name in _TIMES), trace.first_harmed[None], trace.first_dry[None]):
                counted_from_the_outage(times, lead)
        return trace

    def out_of_service(self, harm: Harm) -> Flags:
        out: Flags = harm.tables["grades"] > 0
        return out

    def seconds_harmed(self, cases: Cases, harm: Harm) -> Floats:
        seconds: Floats = np.nan_to_num(harm.tables["seconds_harmed"])
        return seconds

    def analysis_at(self, seconds: int) -> AnalysisResult:
        return self.engine.result(self.normal.solved_at(seconds))

    def mean_demands(self) -> Floats:
        lasts = np.diff(self.normal.times)
        mean: Floats = lasts @ np.maximum(self.normal.required[:-1], 0.0) / max(lasts.sum(), 1)
        return mean

    def _evaluate(self, cases: Cases, detailed: bool, spared: Flags) -> Harm:
        whole, lead = self._timetabled(cases)
        harm = self._runs.evaluate(self.baseline, whole, detailed, spared)
        if lead.any():
            tables = (table for name, table in harm.tables.items() if name in _TIME_TABLES)
            for times in (*(harm.figures[name] for name in _TIMES), *tables):
                counted_from_the_outage(times, lead)
        refused, warnings = screen(self.engine, self.situation, self.solver, cases.failures)
        harm.give_up(refused)
        return evolve(harm, warnings=warnings) if warnings else harm

    def _timetabled(self, cases: Cases) -> tuple[Cases, Ints]:
        """As the solver takes them, with the seconds by which each begins before its outage."""
        if (cases.start < self.start).any() or (cases.until > self.until).any():
            raise ValueError(f"normal running covers {self.start} to {self.until} s alone")
        cases, lead = self.timetable.applied(cases) if self.timetable else (cases, np.zeros(len(cases), np.int64))
        return without_groups(self.situation, cases), lead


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
    prepare = _stepper(engine, network, "auto").prepare
    return interruptibly(lambda: prepare(engine, Situation(network), seconds, seconds)).network_at(seconds)
