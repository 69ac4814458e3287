"""Which starts are tried. What an outage does depends on the tanks' levels and the pumps' states that it finds."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import Diagnostic, Network, Status
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.clock import DAY, HOUR
from fluidgraph_plugins.outages import FIGURES, Cases, Evaluator, Harm, RunEvaluator, Trace
from fluidgraph_plugins.outages.doubts import in_doubt
from fluidgraph_plugins.outages.harm import SIGNALS
from fluidgraph_plugins.reliability.running.seeds import states_at

Figures = NDArray[np.void]
Observer = Callable[[Ints, Cases, Harm], None]
"""Is given the cases' numbers, the cases and their harm, with the tables by load, for every start that is tried."""

_BRUTE_FORCE = 2e8
"""Links times steps: some seconds of solving. Where all single failures take no more, every start is tried."""
_FEW_STARTS = 7
_AVERAGED = (48, 24, 12)
_FIRST_SEEDS, _ALL_SEEDS = 1.2, 2.2
"""Times the root of the number of starts. All seeds are never fewer than the hours of a day."""
_TANK_MOVED, _TANK_SHIFTED, _TANK_UPSET = 0.02, 0.1, 0.3
"""Shares of a tank's volume."""
_MARK_FELT, _MARK_NEAR, _MARK_GRAZED = 0.02, 0.3, 0.7
"""Shares of a load's least normal margin."""
_EVEN = 0.85
"""Where every start loses this share of the worst, it matters little which is named."""
_LEAST_VOLUME, _SERIOUS_VOLUME, _SOON = 0.05, 5.0, 1800
_NEAREST, _MOST_ROUNDS = 3, 6
_MOST_CELLS = 4_000_000
_SAME_VOLUME = 6
"""Decimals of the greatest. Of starts that differ by rounding alone, the first is named."""


def effort_of_a_day(network: Network) -> float:
    """Links times steps, to which the time for a run is about proportional."""
    return len(network.links) * DAY / min(network.times.hydraulic_step, network.times.pattern_step)


def tries_every_start(network: Network, starts: Sequence[int]) -> bool:
    """It depends on the network alone, so a case's answer is the same in any company."""
    return len(starts) <= _FEW_STARTS or len(starts) * len(network.links) * effort_of_a_day(network) <= _BRUTE_FORCE


def averaging_starts(network: Network, starts: Sequence[int]) -> Sequence[int]:
    """For a mean: all, or in a large network as many as it can afford, spread over the hours and the days."""
    if tries_every_start(network, starts):
        return starts
    affordable = _BRUTE_FORCE / (len(network.links) * effort_of_a_day(network))
    count = min(next((count for count in _AVERAGED if count <= affordable), _AVERAGED[-1]), len(starts))
    turn = np.arange(count)
    places = turn * len(starts) // count // 24 * 24 + turn * (10 if count < 24 else 7) % 24
    return [starts[place] for place in np.unique(np.where(places < len(starts), places, places - 24)).tolist()]


class StartSearch:
    """Each case from the starts that matter to it. Tables are by [case, start], and say nothing where not `tried`."""

    def __init__(
        self,
        evaluator: Evaluator,
        cases: Cases,
        starts: Sequence[int],
        spared: Flags | None = None,
        observe: Observer | None = None,
    ) -> None:
        self.evaluator, self._cases, self._spared, self._observe = evaluator, cases, spared, observe
        self.starts: Ints = np.array(starts, np.int64)
        self.tried: Flags = np.zeros((len(cases), len(starts)), bool)
        self.figures: Figures = np.zeros(self.tried.shape, FIGURES)
        self.signals: Figures = np.zeros(self.tried.shape, SIGNALS)
        self.warnings: dict[tuple[int, str], Diagnostic] = {}
        """By case and message."""

    def run(self, every_start: bool = False) -> "StartSearch":
        evaluator = self.evaluator
        if every_start or tries_every_start(evaluator.network, self.starts.tolist()) or not evaluator.base_solved:
            self.attempt(np.ones_like(self.tried))
        else:
            assert isinstance(evaluator, RunEvaluator)
            self._search(evaluator.normal)
        return self

    def _search(self, normal: Trace) -> None:
        """Outages end to end show whether a case depends on its start. If so it gets the seeds, and then a climb."""
        count, duration = len(self.starts), int(self._cases.timing["duration"].min())
        states = states_at(normal, self.starts)
        tiles = sorted({*range(0, count, min(max(1, duration // HOUR), 24)), count - 1})
        self._attempt_at(np.ones(len(self._cases), bool), tiles)
        seeds = states.seeds([0, count - 1], round(_FIRST_SEEDS * np.sqrt(count)))
        self._attempt_at(self._may_depend_on_start(), seeds)
        seeds = states.seeds([0, count - 1], max(24, round(_ALL_SEEDS * np.sqrt(count))))
        self._attempt_at(np.where(self.harmless, self._may_harm(normal), self._harm_depends_on_start()), seeds)
        self._attempt_at(self.harmless & (self._most("margin_used") > _MARK_GRAZED), range(count))
        if self._observe:  # each load has its own verdict, and the start that is worst for one may spare another
            self._attempt_at(self._moves_a_tank(), range(count))
        nearest = np.argsort(states.distance, axis=1, kind="stable")[:, 1 : 1 + _NEAREST]
        neighbours = np.column_stack([np.arange(count) - 1, np.arange(count) + 1, nearest]).clip(0, count - 1)
        for _round in range(_MOST_ROUNDS):
            if not (
                wanted := (self._towards_worst(neighbours) | self._towards_earliest(neighbours)) & ~self.tried
            ).any():
                break
            self.attempt(wanted)

    def _attempt_at(self, cases: Flags, places: Sequence[int]) -> None:
        wanted = np.zeros_like(self.tried)
        wanted[:, places] = cases[:, np.newaxis]
        self.attempt(wanted)

    def _may_depend_on_start(self) -> Flags:
        shift, margin = self._most("tank_shift"), self._most("margin_used")
        felt = ~self.harmless | (margin > _MARK_FELT)
        depends: Flags = (shift > _TANK_MOVED) & (margin > _MARK_NEAR) | (shift > _TANK_UPSET) & felt
        return depends

    def _may_harm(self, normal: Trace) -> Flags:
        """Pressures may give no warning. A tank that is cut off freezes, and so do the controls that watch it; and
        where normal running comes to cut a load off, it is harm to bring that forward by a minute."""
        shift, margin = self._most("tank_shift"), self._most("margin_used")
        cut_off = normal.statuses == int(Status.UNREACHABLE)
        may: Flags = (shift > _TANK_SHIFTED) | (margin > _MARK_NEAR) | (cut_off[1:] & ~cut_off[:-1]).any()
        return may

    def _harm_depends_on_start(self) -> Flags:
        varies = self._is_uneven() | (self.earliest("first_harm") > 0)
        runs_low = (self.figures["low_pressure"] > 0).any(axis=1)
        upsets = self._most("tank_shift") > _TANK_UPSET
        depends: Flags = self._moves_a_tank() & varies | upsets & runs_low
        return depends

    def _moves_a_tank(self) -> Flags:
        moves: Flags = self._most("tank_shift") > _TANK_MOVED
        return moves

    def _is_uneven(self) -> Flags:
        volume = self.column("undelivered_volume")
        uneven: Flags = np.fmin.reduce(volume, axis=1) < _EVEN * np.fmax.reduce(volume, axis=1)
        return uneven

    def _towards_worst(self, neighbours: Ints) -> Flags:
        """Around each case's worst start and, where much is lost, around its second worst."""
        wanted, volume = np.zeros_like(self.tried), np.nan_to_num(self.column("undelivered_volume"), nan=-1.0)
        ranks, most = np.argsort(-volume, axis=1, kind="stable"), volume.max(axis=1)
        moved = self._moves_a_tank()
        for places, matters in (
            (ranks[:, 0], moved | (most > _SERIOUS_VOLUME)),
            (ranks[:, 1], moved & (most > _SERIOUS_VOLUME)),
        ):
            is_high = volume[np.arange(len(places)), places] > most / 2
            cases = np.flatnonzero(self._is_uneven() & (most > _LEAST_VOLUME) & matters & is_high)
            wanted[cases[:, np.newaxis], neighbours[places[cases]]] = True
        return wanted

    def _towards_earliest(self, neighbours: Ints) -> Flags:
        """Around the start that harms soonest, and nearer to the hour at which that harm came."""
        wanted, last, earliest = np.zeros_like(self.tried), len(self.starts) - 1, self.earliest("first_harm")
        cases = np.flatnonzero(earliest > _SOON)
        soonest = np.nan_to_num(self.column("first_harm")[cases], nan=np.inf).argmin(axis=1)
        harmed = soonest + np.ceil(earliest[cases] / HOUR).astype(np.int64)
        nearer = np.column_stack([harmed, harmed - 1, (harmed + soonest) // 2])
        nearer -= 24 * np.maximum(-(-(nearer - last) // 24), 0)  # the same hour on the last day
        wanted[cases[:, np.newaxis], nearer.clip(0, last)] = True
        matters = np.nan_to_num(self.column("undelivered_volume")[cases]).max(axis=1, initial=0.0) > _LEAST_VOLUME
        matters &= self._moves_a_tank()[cases]
        wanted[cases[matters, np.newaxis], neighbours[soonest[matters]]] = True
        return wanted

    def attempt(self, wanted: Flags) -> None:
        places, rows = np.nonzero((wanted & ~self.tried).T)  # those of one start are solved together
        size = max(64, _MOST_CELLS // max(1, len(self.evaluator.loads if self._observe else ())))
        for first in range(0, len(rows), size):
            some = rows[first : first + size], places[first : first + size]
            cases = self._cases[some[0]].timed(self.starts[some[1]])
            harm = self.evaluator.evaluate(cases, self._observe is not None, self._spared)
            self.keep(some, harm)
            if self._observe:
                self._observe(some[0], cases, harm)

    def keep(self, places: tuple[Ints, Ints], harm: Harm) -> None:
        cells, self.tried[places] = np.ravel_multi_index(places, self.tried.shape), True
        self.figures.put(cells, harm.figures)  # an index would go field by field, thirty times as slowly
        if harm.signals is not None:
            self.signals.put(cells, harm.signals)
        self.warnings |= {(int(places[0][row]), each.message): each for row, each in harm.warnings}

    def column(self, name: str) -> Floats:
        return np.where(self.tried, self.figures[name], np.nan)

    def earliest(self, name: str) -> Floats:
        least: Floats = np.fmin.reduce(self.column(name), axis=1)
        return least

    def _most(self, signal: str) -> Floats:
        most: Floats = self.signals[signal].max(axis=1)
        return most

    @property
    def harmless(self) -> Flags:
        """By case, from the starts tried so far."""
        harmless: Flags = np.isnan(self.earliest("first_harm"))
        return harmless

    @property
    def unsolved(self) -> Flags:
        unsolved: Flags = self.tried & ~self.figures["supported"]
        return unsolved

    def worst(self) -> Ints:
        """By case, the place of the start that leaves most undelivered. With no harm, one that is unsolved is worst."""
        volume, hours = (np.nan_to_num(self.column(name)) for name in ("undelivered_volume", "load_hours"))
        share = np.round(volume / np.maximum(volume.max(axis=1, keepdims=True), 1e-300), _SAME_VOLUME)
        harms = ~np.isnan(self.column("first_harm"))
        hours, doubtful = np.round(hours, _SAME_VOLUME), in_doubt(self.figures) & ~harms
        keys = (self.tried, harms, share, self.unsolved, hours, doubtful, self.figures["tanks_emptied"])
        worst: Ints = np.lexsort([-key.astype(float) for key in reversed(keys)], axis=1)[:, 0]
        return worst
