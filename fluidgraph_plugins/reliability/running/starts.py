"""Which starts are tried. What an outage does depends on the tanks' levels and the pumps' states that it finds."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import Diagnostic, Network
from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.clock import DAY, HOUR
from fluidgraph_plugins.outages import FIGURES, Cases, Evaluator, Harm, RunEvaluator
from fluidgraph_plugins.outages.harm import SIGNALS
from fluidgraph_plugins.reliability.running.seeds import States, states_at

Figures = NDArray[np.void]
Observer = Callable[[Ints, Cases, Harm], None]
"""Is given the cases' numbers, the cases and their harm, with the tables by load, for every start that is tried."""

_BRUTE_FORCE = 2e8
"""Links times steps: some seconds of solving. Where all single failures take no more, every start is tried."""
_FEW_STARTS = 7
_AVERAGED = (48, 24, 12)
P = dict(shares=(0.9, 1.7), rounds=6, even=0.85, shift=0.02, margin=0.3, big=0.3, small=0.02, near=2, tiny=0.05, top=2, serious=5, soon=1800)
_MOST_CELLS = 4_000_000
_SAME_VOLUME = 6
"""Decimals of the greatest. Of starts that differ by rounding alone, the first is named."""


def effort_of_a_day(network: Network) -> float:
    """Links times steps, to which the time for a run is about proportional."""
    return len(network.links) * DAY / min(network.times.hydraulic_step, network.times.pattern_step)


def tries_every_start(network: Network, starts: Sequence[int]) -> bool:
    """It depends on the network alone, so a case's answer is the same in any study and any company."""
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
        self._evaluator, self._cases, self._spared, self._observe = evaluator, cases, spared, observe
        self.starts: Ints = np.array(starts, np.int64)
        self.tried: Flags = np.zeros((len(cases), len(starts)), bool)
        self.figures: Figures = np.zeros(self.tried.shape, FIGURES)
        self.signals: Figures = np.zeros(self.tried.shape, SIGNALS)
        self.warnings: dict[tuple[int, str], Diagnostic] = {}
        """By case and message."""

    def run(self, every_start: bool = False) -> "StartSearch":
        evaluator = self._evaluator
        if every_start or tries_every_start(evaluator.network, self.starts.tolist()) or not evaluator.base_solved:
            self.attempt(np.ones_like(self.tried))
        else:
            assert isinstance(evaluator, RunEvaluator)
            self._search(states_at(evaluator.normal, self.starts))
        return self

    def _search(self, states: States) -> None:
        """Outages end to end show whether a case depends on its start. If so it gets the seeds, and then a climb."""
        count, hours = len(self.starts), max(1, int(self._cases.timing["duration"].min()) // HOUR)
        tiles = sorted({*range(0, count, min(hours, 24)), count - 1})
        self._attempt_at(np.ones(len(self._cases), bool), tiles)
        for share in P["shares"]:
            seeds = states.seeds([0, count - 1], round(share * np.sqrt(count)))
            self._attempt_at(self._depends_on_start(share == P["shares"][0]), seeds)
        for _round in range(P["rounds"]):
            before = self.tried.sum()
            self.attempt(self._next_steps(states))
            if self.tried.sum() == before:
                break

    def _attempt_at(self, cases: Flags, places: Sequence[int]) -> None:
        wanted = np.zeros_like(self.tried)
        wanted[np.ix_(cases, places)] = True
        self.attempt(wanted)

    def _depends_on_start(self, at_all: bool) -> Flags:
        shift, margin = (self.signals[name].max(axis=1) for name in ("tank_shift", "margin_used"))
        harms, volume = self.earliest("first_harm") >= 0, self.column("undelivered_volume")
        varies = np.fmin.reduce(volume, axis=1) < P["even"] * np.fmax.reduce(volume, axis=1)
        if at_all:
            return (shift > P["shift"]) & (margin > P["margin"]) | (shift > P["big"]) & (harms | (margin > P["small"]))
        return (shift > P["shift"]) & harms & (varies | (self.earliest("first_harm") > 0)) | (shift > P["big"]) & (margin > P["margin"]) & ~harms

    def _next_steps(self, states: States) -> Flags:
        wanted, cases, last = np.zeros_like(self.tried), np.arange(len(self.tried)), len(self.starts) - 1
        volume, first = np.nan_to_num(self.column("undelivered_volume"), nan=-1.0), self.column("first_harm")
        most, earliest = volume.max(axis=1), self.earliest("first_harm")
        least = np.where(self.tried, volume, np.inf).min(axis=1)
        nearest = np.argsort(states.distance, axis=1, kind="stable")[:, 1 : 1 + P["near"]]

        def around(chosen: Flags, best: Ints) -> None:
            for places in (best - 1, best + 1, *nearest[best].T):
                wanted[cases[chosen], places[chosen].clip(0, last)] = True

        climbing = (most > P["tiny"]) & (least < P["even"] * most)
        ranks = np.argsort(-volume, axis=1, kind="stable")
        for rank in range(P["top"]):
            around(climbing & (volume[cases, ranks[:, rank]] > 0.5 * most) & ((rank == 0) | (most > P["serious"])), ranks[:, rank])
        soonest = np.nan_to_num(first, nan=np.inf).argmin(axis=1)
        later = earliest > P["soon"]
        around(later & (most > P["tiny"]), soonest)
        harmed = (soonest + np.ceil(np.nan_to_num(earliest) / HOUR)).astype(np.int64)
        for place in (harmed, harmed - 1, (harmed + soonest) // 2):
            place = np.where(place > last, place - 24 * -(-(place - last) // 24), place)
            wanted[cases[later], place[later].clip(0, last)] = True
        return wanted

    def attempt(self, wanted: Flags) -> None:
        places, rows = np.nonzero((wanted & ~self.tried).T)  # those of one start are solved together
        size = max(64, _MOST_CELLS // max(1, len(self._evaluator.loads if self._observe else ())))
        for first in range(0, len(rows), size):
            some = rows[first : first + size], places[first : first + size]
            cases = self._cases[some[0]].timed(self.starts[some[1]])
            harm = self._evaluator.evaluate(cases, self._observe is not None, self._spared)
            self.figures[some], self.tried[some] = harm.figures, True
            if harm.signals is not None:
                self.signals[some] = harm.signals
            self.warnings |= {(int(some[0][row]), each.message): each for row, each in harm.warnings}
            if self._observe:
                self._observe(some[0], cases, harm)

    def column(self, name: str) -> Floats:
        return np.where(self.tried, self.figures[name], np.nan)

    def earliest(self, name: str) -> Floats:
        least: Floats = np.fmin.reduce(self.column(name), axis=1)
        return least

    @property
    def unsolved(self) -> Flags:
        unsolved: Flags = self.tried & ~self.figures["supported"]
        return unsolved

    def worst(self) -> Ints:
        """By case, the place of the start that leaves most undelivered. With no harm, one that is unsolved is worst."""
        volume, hours = (np.nan_to_num(self.column(name)) for name in ("undelivered_volume", "load_hours"))
        share = np.round(volume / np.maximum(volume.max(axis=1, keepdims=True), 1e-300), _SAME_VOLUME)
        harms = ~np.isnan(self.column("first_harm"))
        keys = (self.tried, harms, share, self.unsolved, np.round(hours, _SAME_VOLUME), self.figures["tanks_emptied"])
        worst: Ints = np.lexsort([-key.astype(float) for key in reversed(keys)], axis=1)[:, 0]
        return worst
