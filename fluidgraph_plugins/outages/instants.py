"""Many failure cases at one instant."""

import numpy as np
from attrs import evolve

from fluidgraph_core import AnalysisResult, LinkState, Solved, Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_core.results import DOUBTS, marks_of, useful_flows
from fluidgraph_plugins.cancelling import raise_if_cancelled
from fluidgraph_plugins.outages.candidates import candidates_of
from fluidgraph_plugins.outages.cases import Cases
from fluidgraph_plugins.outages.doubts import newly_doubted
from fluidgraph_plugins.outages.evaluator import Conditions, Evaluator
from fluidgraph_plugins.outages.harm import (
    BY_CUSTOMER,
    DRY_SLACK,
    WORSENED,
    Baseline,
    Harm,
    blank_figures,
    customers_of,
    has_water,
    most_pressures,
)
from fluidgraph_plugins.outages.marks import LOWERED, Marks, Service, marks_after, unless_high
from fluidgraph_plugins.outages.screening import screen
from fluidgraph_plugins.outages.solver_hooks import BatchJudge

_FAILING = (Status.UNREACHABLE, Status.LOW_PRESSURE, Status.HIGH_PRESSURE, Status.LOW_FLOW)


class InstantEvaluator(Evaluator):
    """The state holds for as long as a case lasts. Only the figure for undelivered water heeds `demand`."""

    over_time = False

    def __init__(self, conditions: Conditions) -> None:
        super().__init__(conditions)
        self.loads, other = self.network.instant.loads, conditions.marks_from
        self.solved = solved = self.engine.solve(self.situation, conditions.solver)
        statuses, at_nodes = self.network.derived(marks_of).passed.copy(), ~self.network.instant.is_exchanger
        own = Baseline(
            statuses,
            ~np.isnan(solved.storage_hours),
            _marks(solved),
            conditions.demand == "pressure",
            customers_of(self.network, self.loads),
            conditions.dry_below,
            most_pressure=most_pressures(self.network, self.loads),
            highest_pressure=np.where(at_nodes, solved.state.pressure[self.loads], np.nan),
            doubted=solved.doubted,
        )
        self.baseline = own.by_marks_of(other.baseline, other.load_ids, self.load_ids) if other else own
        marks = self.baseline.marks
        statuses[marks.weak] = np.maximum(statuses[marks.weak], marks.table["status"][0])
        self.unjudged = np.zeros(len(self.loads), bool)
        self.already_failing = self.lost_already = (statuses >= Status.LOW_FLOW) | self.baseline.too_high
        in_service = self.situation.in_service.copy()
        in_service[: len(self.network.links)] |= solved.state.link_state != LinkState.CLOSED
        self.candidates = candidates_of(self.situation, in_service)
        judges: dict[str, BatchJudge] = self.engine.registry.collect("judges")
        batched = judges.get("" if solved.obstacle else solved.solver or "")
        self._judge = batched.prepare(solved, self.baseline) if batched else self._one_by_one

    @property
    def base_solved(self) -> bool:
        return not self.solved.undecided

    def out_of_service(self, harm: Harm) -> Flags:
        out: Flags = harm.tables["statuses"] >= int(Status.LOW_FLOW)
        out[~harm.figures["supported"]] = False
        return out

    def seconds_harmed(self, cases: Cases, harm: Harm) -> Floats:
        seconds: Floats = (harm.tables["grades"] > 0) * cases.timing["duration"][:, np.newaxis].astype(float)
        return seconds

    def analysis_at(self, seconds: int) -> AnalysisResult:
        return self.engine.result(self.solved)

    def mean_demands(self) -> Floats:
        return self.network.instant.required_flow

    def _evaluate(self, cases: Cases, detailed: bool, spared: Flags) -> Harm:
        if spared.any() or not cases.plain.all():
            raise ValueError("an instant takes failures alone, and judges every load")
        failures = cases.failures
        harm = self._judge(failures, detailed)
        refused, warnings = screen(self.engine, self.situation, self.solved.solver, failures)
        if refused.any():  # another solver may take them
            harm.put(refused, self._one_by_one(failures[refused], detailed))
        if (lasts := cases.timing["duration"]).any():
            figures, lasts = harm.figures, np.where(lasts > 0, lasts, np.nan)
            harmed = sum(figures[status.name.lower()] for status in _FAILING) + figures["worsened"]
            figures["undelivered_volume"] = figures["undelivered_flow"] * lasts
            figures["load_hours"], figures["load_hours_dry"] = harmed * (lasts / 3600), figures["dry"] * (lasts / 3600)
            figures["customer_hours"] = figures["customers"] * (lasts / 3600)
            figures["dry_customer_hours"] = figures["customers_dry"] * (lasts / 3600)
        for name in BY_CUSTOMER if self.baseline.customers is None else ():
            harm.figures[name] = np.nan
        return evolve(harm, warnings=warnings) if warnings else harm

    def _one_by_one(self, failures: Ints, detailed: bool) -> Harm:
        statuses = np.empty((len(failures), len(self.loads)), np.uint8)
        pressure, flow, hours = np.empty((3, *statuses.shape))
        undecided, doubts = np.empty(len(failures), bool), np.zeros((len(failures), len(DOUBTS)), np.int64)
        for case, elements in enumerate(failures.tolist()):
            raise_if_cancelled()
            solved = self.engine.solve(self.situation.failing(e for e in elements if e >= 0), self.conditions.solver)
            statuses[case], hours[case], undecided[case] = solved.statuses, solved.storage_hours, solved.undecided
            pressure[case], flow[case] = solved.state.pressure[self.loads], useful_flows(self.network, solved.state)
            doubts[case] = newly_doubted(solved.doubted, self.baseline.doubted)
        harm = self._tallied(statuses, pressure, np.nan_to_num(flow), hours)
        for code, column in zip(DOUBTS, doubts.T, strict=True):
            harm.figures[code] = column
        harm.give_up(undecided)
        return harm if detailed else Harm(figures=harm.figures)

    def _tallied(self, statuses: Codes, pressure: Floats, flow: Floats, hours: Floats) -> Harm:
        """The rule that the looped solver's kernels apply too, on `[case, load]` tables."""
        instant, before = self.network.instant, self.baseline
        weak, marks = before.marks.weak, before.marks.table[0]
        grades = np.where((statuses > before.statuses) & (statuses >= Status.LOW_FLOW), statuses, 0).astype(np.uint8)
        grades[(statuses == Status.HIGH_PRESSURE) & ~(pressure > before.harmful_pressure(instant.weight))] = 0
        still_low = (statuses[:, weak] == Status.LOW_PRESSURE) & (marks["status"] == Status.LOW_PRESSURE)
        lower = ~(pressure[:, weak] >= marks["head"] * instant.weight) & ~np.isnan(marks["head"])
        grades[:, weak] = np.where(still_low & (lower | (flow[:, weak] < marks["flow"])), WORSENED, grades[:, weak])
        lacking = instant.required_flow - flow
        lacking[:, weak] -= marks["shortfall"]
        left, figures = ~np.isnan(hours) & ~before.stored, blank_figures(len(statuses))
        for status in _FAILING:
            figures[status.name.lower()] = (grades == status).sum(axis=1)
        figures["worsened"], figures["on_storage"] = (grades == WORSENED).sum(axis=1), left.sum(axis=1)
        figures["affected_flow"] = ((grades > WORSENED) * instant.required_flow).sum(axis=1)
        figures["storage_flow"] = (left * instant.required_flow).sum(axis=1)
        figures["storage_hours"] = np.fmin.reduce(np.where(left, hours, np.nan), axis=1, initial=np.nan)
        figures["pressure_rise"] = np.fmax.reduce(pressure - before.highest_pressure, axis=1, initial=0.0)
        at_nodes = (grades > 0) & (grades != Status.HIGH_PRESSURE) & ~instant.is_exchanger
        figures["lowest_pressure"] = np.fmin.reduce(np.where(at_nodes, pressure, np.nan), axis=1, initial=np.nan)
        dry_below = np.full(len(self.loads), before.dry_below + DRY_SLACK * instant.weight)
        dry_below[weak[marks["head"] * instant.weight <= LOWERED * dry_below[weak]]] = 0.0
        low = (statuses == Status.LOW_PRESSURE) & ~has_water(pressure, dry_below, flow, instant.required_flow)
        dried = (grades > 0) & (low | (statuses == Status.UNREACHABLE))
        figures["first_harm"][grades.any(axis=1)] = figures["first_dry"][dried.any(axis=1)] = 0.0
        figures["dry"] = dried.sum(axis=1)
        if before.customers is not None:
            figures["customers"], figures["customers_dry"] = (grades > 0) @ before.customers, dried @ before.customers
        figures["undelivered_flow"] = np.where(grades, lacking.clip(0), 0.0).sum(axis=1)
        if before.pressure_driven and self.network.options.demand_model == "fixed":  # what low loads get is not known
            figures["undelivered_flow"][figures["low_pressure"] + figures["worsened"] > 0] = np.nan
        return Harm(figures=figures, statuses=statuses, grades=grades, stored=~np.isnan(hours), dried=dried)


def _marks(solved: Solved) -> Marks:
    instant, flow = solved.network.instant, useful_flows(solved.network, solved.state)
    # Against an unsolved base every failure would look harmless, so count from a clean slate.
    statuses = unless_high(solved.statuses)
    weak = np.flatnonzero(((statuses >= Status.LOW_FLOW) | (flow < instant.required_flow)) & (not solved.undecided))
    head, row = solved.state.pressure[instant.loads] / instant.weight, (np.newaxis, weak)
    normal = Service(np.zeros(1, np.int64), statuses[row], head[row], instant.required_flow[row], flow[row])
    normal = normal.judging(instant.is_exchanger[weak])
    return marks_after(normal, weak, instant.min_pressure[weak] / instant.weight, instant.min_flow[weak], False)
