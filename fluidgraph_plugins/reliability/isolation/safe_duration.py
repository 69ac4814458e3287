"""How long an outage may last before it, or the time after it, harms anyone.

It is a promise about every shorter outage too. Those may harm where a longer one does not, as tanks that are left low
refill at the morning peak, so they are all tried.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve, frozen

from fluidgraph_core.arrays import Flags, nullable
from fluidgraph_plugins.clock import DAY, HOUR, WEEK
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Cases, Evaluator, RunEvaluator, Stop
from fluidgraph_plugins.reliability.running.starts import StartSearch
from fluidgraph_plugins.reliability.running.timing import Timing

GRID = (*range(900, DAY, 900), *range(DAY, WEEK, HOUR))
_FINER_STEPS = (300, 60)
_EFFORT = 1e9
"""Links times steps, about ten seconds, beyond which shorter outages are tried only from the least safe starts."""
_FEW_STARTS = 7
_UNMOVED = 1e-4
_FIRST = {Stop.AT_FIRST_HARM: "first_harm", Stop.AT_FIRST_DRY: "first_dry"}
_FEWEST_AT_ONCE, _MOST_AT_ONCE, _EFFORT_AT_ONCE = 32, 2048, 2e7

Trial = tuple[int, int]
"""A start and a duration."""


@frozen
class Promise:
    start: int
    """The one that limits it."""
    duration: int | None
    """In whole minutes. Null if seven days are safe."""
    too_long: int | None = None
    """The outage that shows it to be no longer."""
    supported: bool = True
    """False where that has no solution, rather than a harm that was seen."""
    exhaustive: bool = True
    """False if shorter outages were not tried from every start."""


@frozen
class Window:
    start: int
    """Of several, the one that is least safe."""
    safe_duration: int | None
    """Null if it is safe for seven days."""
    supported: bool = True
    """False where a longer outage has no solution, rather than a harm that was seen."""
    dry_duration: int | None = None
    dry_supported: bool = True
    """The same promise about nobody going dry."""
    every_start: bool = True
    """False if shorter outages were tried only from the starts that are least safe for a long one."""


@frozen
class Limit:
    """The outage that is just too long."""

    start: int
    duration: int
    loads: tuple[str, ...]
    """The first to be harmed comes first."""
    first_harm: float
    harmed_for: float
    first_dry: float | None
    lowest_pressure: float | None
    """Null where a load is cut off, or only short of flow."""


@frozen
class Safety:
    asked: Window
    limit: Limit | None
    windows: tuple[Window, ...]
    """For each hour of the day, if they were asked for."""


def safety_of(
    job: Job,
    evaluators: Sequence[Evaluator],
    elements: list[int],
    spared: Flags,
    timing: Timing,
    asked: StartSearch,
    by_hour: Sequence[Sequence[int]],
) -> Safety:
    """`asked` is the outage that was asked for, which may prove a promise too long."""
    until_harm, until_dry = (TrialOutages(job, evaluators, elements, spared, timing.recovery, stop) for stop in _FIRST)
    safe = [*until_harm.promises([timing.starts]), *until_harm.promises(by_hour)]
    wet = [*until_dry.promises([timing.starts], safe[:1]), *until_dry.promises(by_hour, safe[1:])]
    for trials, promises in ((until_harm, safe), (until_dry, wet)):
        promises[0] = trials.shortened(promises[0], asked, timing.duration or 0)
    windows = [
        Window(
            harm.start, harm.duration, harm.supported, dry.duration, dry.supported, harm.exhaustive and dry.exhaustive
        )
        for harm, dry in zip(safe, wet, strict=True)
    ]
    return Safety(windows[0], until_harm.limit_of(safe[0]), tuple(windows[1:]))


class _TrialGrid(NamedTuple):
    starts: list[int]
    durations: list[int]
    bound: int
    """The shortest outage that is known to harm."""
    exhaustive: bool


class TrialOutages:
    """Outages of one section. Each is judged by every evaluator, and ends at its first harm or its first dry load."""

    def __init__(
        self, job: Job, evaluators: Sequence[Evaluator], elements: list[int], spared: Flags, recovery: int, stop: Stop
    ) -> None:
        self._job, self._shared, self._elements = job, (tuple(evaluators), spared), elements
        self._recovery, self._stop, self._effort = recovery, stop, _effort_of_a_day(evaluators[0])
        self._ends: dict[Trial, tuple[float, bool]] = {}
        """When each harms or loses its solution, or else infinity; and whether that was a harm."""
        self._shifts: dict[Trial, float] = {}
        """How far each takes a tank from normal running, as a share of the tank."""

    def promises(self, groups: Sequence[Sequence[int]], safe: Sequence[Promise] | None = None) -> list[Promise]:
        """One for each group of starts. Outages that `safe` promises to be harmless are not tried again."""
        known = [0] * len(groups) if safe is None else [WEEK if p.duration is None else p.duration for p in safe]
        self._try(
            (start, WEEK) for starts, least in zip(groups, known, strict=True) if least < WEEK for start in starts
        )
        plans = [self._plan(starts, least, len(groups)) for starts, least in zip(groups, known, strict=True)]
        self._try((start, lasts) for plan in plans for start in plan.starts for lasts in plan.durations)
        found = []
        for group, least, (starts, durations, bound, exhaustive) in zip(groups, known, plans, strict=True):
            harmful = [(lasts, start) for lasts in durations for start in starts if self._harms(start, lasts)]
            lasts = min([*harmful, (bound, 0)])[0]
            limiting = [start for each, start in harmful if each == lasts]
            limiting += [start for start in group if least < WEEK and self._bound(start) == lasts]
            promise = (
                self._narrowed([*dict.fromkeys([*limiting, *starts])], lasts, least)
                if lasts <= WEEK
                else Promise(group[0], None)
            )
            found.append(evolve(promise, exhaustive=exhaustive))
        return found

    def shortened(self, promise: Promise, asked: StartSearch, lasts: int) -> Promise:
        harming = asked.starts[asked.column(_FIRST[self._stop])[0] >= 0].tolist()
        if not harming or lasts > (WEEK if promise.duration is None else promise.duration):
            return promise
        self._ends |= {(start, lasts): (0.0, True) for start in harming}
        return evolve(self._narrowed(harming, lasts), exhaustive=promise.exhaustive)

    def _narrowed(self, starts: Sequence[int], too_long: int, least: int = 0) -> Promise:
        """From the last safe point of the grid up to an outage that harms from the first of these starts."""
        safe, start = max([least, *(lasts for lasts in GRID if lasts < too_long)]), starts[0]
        seen = self._ends.get((start, too_long), self._ends.get((start, WEEK), (0.0, True)))[1]
        for step in _FINER_STEPS:
            between = range(safe // step * step + step, too_long, step)
            self._try(trials := [(each, lasts) for lasts in between for each in starts])
            if first := next((trial for trial in trials if self._harms(*trial)), None):
                (start, too_long), seen = first, self._ends[first][1]
            safe = max([safe, *(lasts for lasts in between if lasts < too_long)])
        return Promise(start, safe, too_long, seen)

    def limit_of(self, promise: Promise) -> Limit | None:
        """What the shortest outage that was seen to harm does."""
        if promise.too_long is None or not promise.supported:
            return None
        evaluators, spared = self._shared
        durations = np.array([promise.too_long, promise.too_long + _FINER_STEPS[-1], WEEK]).clip(max=WEEK)
        cases = Cases.failing([self._elements] * 3, promise.start, durations, durations + self._recovery)
        for case, evaluator in product(range(len(cases)), evaluators):
            harm = evaluator.evaluate(cases[case : case + 1], True, spared)
            after, figures = harm.tables["first_harmed"][0], harm.figures
            if harmed := np.argsort(after, kind="stable")[: np.count_nonzero(after >= 0)].tolist():
                loads = tuple(evaluator.load_ids[load] for load in harmed)
                first, seconds = figures[["first_harm", "harmed_for"]].item()
                lowest = None if figures["unreachable"].any() else nullable(figures["lowest_pressure"])[0]
                return Limit(
                    promise.start,
                    int(durations[case]),
                    loads,
                    first,
                    seconds,
                    nullable(figures["first_dry"])[0],
                    lowest,
                )
        return None

    def _plan(self, group: Sequence[int], least: int, groups: int) -> _TrialGrid:
        if least >= WEEK:
            return _TrialGrid([], [], WEEK + 1, True)
        bound = min(map(self._bound, group))
        # With the tanks as usual, the repair gives back normal running, and until then it is the endless outage.
        moving = [start for start in group if self._shifts[start, WEEK] > _UNMOVED]
        starts = sorted(moving, key=lambda start: (self._bound(start), -self._shifts[start, WEEK]))
        durations = [lasts for lasts in GRID if least < lasts < bound]
        effort = self._effort * (sum(durations) + len(durations) * self._recovery) / DAY
        affordable = max(1, int(_EFFORT / groups / max(effort, 1.0)))
        tried = starts if groups == 1 and len(group) <= _FEW_STARTS else starts[:affordable]
        return _TrialGrid(tried, durations, bound, len(tried) == len(starts) or not durations)

    def _bound(self, start: int) -> int:
        """The shortest outage that the endless one shows to harm, or more than a week."""
        end = self._ends[start, WEEK][0]
        return WEEK + 1 if end == np.inf else min(int(end) + 1, WEEK)

    def _harms(self, start: int, duration: int) -> bool:
        return self._ends[start, duration][0] < np.inf

    def _try(self, trials: Iterable[Trial]) -> None:
        if not (new := sorted(set(trials) - self._ends.keys())):
            return
        starts, durations = np.array(new).T
        cases = Cases.failing([self._elements] * len(new), starts, durations, durations + self._recovery, self._stop)
        size = min(max(int(_EFFORT_AT_ONCE / self._effort), _FEWEST_AT_ONCE), _MOST_AT_ONCE)
        batches = [cases[first : first + size] for first in range(0, len(cases), size)]
        found = [arrays for _cases, arrays in self._job.map(_ends, self._shared, batches)]
        ends, seen, shifts = (
            np.concatenate([each[key] for each in found]).tolist() for key in ("end", "seen", "shift")
        )
        self._ends.update(zip(new, zip(ends, seen, strict=True), strict=True))
        self._shifts.update(zip(new, shifts, strict=True))


def _effort_of_a_day(evaluator: Evaluator) -> float:
    """Links times the steps that normal running takes, which controls may make many times the file's."""
    assert isinstance(evaluator, RunEvaluator)
    steps = np.count_nonzero(evaluator.normal.times < evaluator.start + WEEK) * DAY / WEEK
    return len(evaluator.network.links) * max(float(steps), 24.0)


def _ends(shared: tuple[Sequence[Evaluator], Flags], cases: Cases) -> dict[str, Any]:
    evaluators, spared = shared
    harms = [evaluator.evaluate(cases, spared=spared) for evaluator in evaluators]
    figures = np.stack([harm.figures for harm in harms])
    first = figures[_FIRST[Stop(cases.timing["stop"][0])]]
    lost = np.where(figures["supported"], np.inf, np.nan_to_num(figures["solved_for"]))
    return {
        "end": np.where(first >= 0, first, lost).min(axis=0),
        "seen": (first >= 0).any(axis=0),
        # Where normal running is itself unsolved or harmful later on, the time after a repair can run into that.
        "shift": np.where((len(harms) > 1) | (lost[0] < np.inf), 1.0, harms[0].tables["signals"]["tank_shift"]),
    }
