"""What a few instants show of a link's failure.

Each link is solved at the steps of normal running in which it carries most, chosen so that every pump and valve is seen
in each of its states. It is *quiet* if at all of them it harms only the dead end that it feeds, with room to spare.
"""

from collections.abc import Iterator

import numpy as np

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_core.results import DOUBTS
from fluidgraph_plugins.clock import DAY
from fluidgraph_plugins.outages import FIGURES, Cases
from fluidgraph_plugins.outages.marks import CLEAR, CUT_OFF
from fluidgraph_plugins.solvers.looped.kernels.records import Records, Singles
from fluidgraph_plugins.solvers.looped.kernels.tally import Tally
from fluidgraph_plugins.solvers.looped.over_time.drift import MOST_RISE, Drift
from fluidgraph_plugins.solvers.looped.over_time.effects import plain_program
from fluidgraph_plugins.solvers.looped.over_time.plain_links import PlainLinks
from fluidgraph_plugins.solvers.looped.over_time.span import Span

_SPARE = 1 / 3
"""The share of any least margin that a quiet failure may take."""
_NOTABLE_RATE = 0.03 / DAY
"""A link that moves a level by more, in m/s, gets second instants."""
_WORTH_A_TRIAL = 100
"""The instants of so many links take longer than the trial that may show them to be of no use."""
_INSTANT = np.dtype([("row", np.int64), ("along", float), ("against", float)])
"""The step to solve, or -1; and the shares of all the time for which its flow would have to run the same way, and the
other, to carry what the steps that it stands for do."""
_FOUND = np.dtype(
    [
        *((name, bool) for name in ("known", "quiet", "cuts_off_weak")),
        *((name, float) for name in ("margin_used", "most_rate", "mean_rate", "mean_fall")),
        ("figures", FIGURES),
    ]
)
"""The rates, in m/s, are those at which it may move any tank's level one way; where the tanks cannot bear `mean_rate`,
it may be short of the whole. `mean_fall` is how fast it lowers one on balance. The figures are an instant's."""


class QuietLinks:
    """What it learns of a link is kept, and depends on nothing else."""

    def __init__(self, span: Span, drift: Drift) -> None:
        self._span, self._steps, self._drift = span, span.steps, drift
        self._found = np.zeros(len(span.model.network.links), _FOUND)
        self.plain = PlainLinks(span.model, ~np.isnan(self._steps.flow.sum(axis=0)))

    def found(self, links: Ints) -> Records:
        if len(new := np.unique(links[self.plain.flags[links] & ~self._found["known"][links]])):
            self._found.put(new, self._learn(new))
        return self._found.take(links)

    def _learn(self, links: Ints) -> Records:
        found, cut_off = np.zeros(len(links), _FOUND), self.plain.count_cut_off(links)
        table, weak = self._span.marks, self._span.baseline.marks.weak
        unsteady, dipping = ~(self._steps.required.min(axis=0) > 0), np.zeros(self._steps.required.shape[1], bool)
        unsteady[weak] |= ((table["state"] == CUT_OFF) | (table["shortfall"] != 0)).any(axis=0)
        dipping[weak] = (table["state"] != CLEAR).any(axis=0)
        found["known"], found["quiet"] = True, self.plain.count_cut_off(links, unsteady) == 0
        found["cuts_off_weak"] = self.plain.count_cut_off(links, dipping) > 0

        per_volume, figures = self._drift.levels_per_volume, found["figures"]
        moved = np.zeros((2, 2, len(per_volume), len(links)))  # by the first instants and the second; up and down

        def attempt(instants: Records, wanted: Flags, total: Floats) -> None:
            rows, along, against = (instants[name] for name in ("row", "along", "against"))
            if (quiet := found["quiet"].copy()).sum() > _WORTH_A_TRIAL:
                found["quiet"][quiet] = self._drift.bears(moved.max(axis=(0, 1, 2), initial=0.0)[quiet])
            if not len(some := np.flatnonzero(found["quiet"] & wanted)):
                return
            tally = self._solve(links[some], rows[some])
            is_first = ~figures["supported"][some]
            figures.put(some[is_first], tally.figures.compress(is_first))
            most = np.abs(self._steps.flow[rows[some], links[some]])  # any more is the solver's error
            rates = np.ascontiguousarray(tally.inflow_change.T).clip(-most, most) * per_volume[:, np.newaxis]
            up, down, along, against = rates.clip(0.0), (-rates).clip(0.0), along[some], against[some]
            total[..., some] += up * along + down * against, down * along + up * against
            found["quiet"][some] = _is_quiet(tally, cut_off[some])
            found["margin_used"][some] = np.maximum(found["margin_used"][some], _share_used(tally))
            found["most_rate"][some] = np.maximum(found["most_rate"][some], np.abs(rates).max(axis=0, initial=0.0))
            figures["pressure_rise"][some] = np.maximum(figures["pressure_rise"][some], tally.figures["pressure_rise"])

        for instants in self._instants(links):
            attempt(instants, instants["row"] >= 0, moved[0])
        notable = found["quiet"] & (moved[0].max(axis=(0, 1), initial=0.0) > _NOTABLE_RATE)
        for instants in self._second_instants(links, notable):
            attempt(instants, notable, moved[1])
        found["mean_rate"] = moved.max(axis=(0, 1, 2), initial=0.0)
        found["mean_fall"] = (moved[0, 1] - moved[0, 0]).max(axis=0, initial=0.0)
        return found

    def _instants(self, links: Ints) -> Iterator[Records]:
        """An `_INSTANT` for each link: that of each group of steps, the greatest flow first. Then the greatest the
        other way; and for a link in a loop, that of the states not yet seen, in which a way round it may be shut."""
        span, flows, every = self._span, self._steps.flow.take(links, axis=1), np.arange(len(links))
        instants = np.array([_greatest(group, span.shares[group], flows[group]) for group in span.groups])
        rows, steps = instants["row"], np.arange(len(flows))
        ranked = np.take_along_axis(instants, np.argsort(-np.abs(flows[rows, every]), axis=0, kind="stable"), axis=0)
        yield from ranked

        back, reversed_flows = np.zeros(len(links), _INSTANT), flows * -np.sign(flows[ranked["row"][0], every])
        row = reversed_flows.argmax(axis=0)
        back["row"] = np.where((reversed_flows[row, every] > 0) & (rows != row).all(axis=0), row, -1)
        yield back

        unseen = ~span.shows[rows].any(axis=0) & self.plain.in_loop[links, np.newaxis]
        while len(some := np.flatnonzero(unseen.any(axis=1))):
            more, new = np.zeros(len(links), _INSTANT), span.shows @ unseen[some].T
            more["row"] = -1
            places = np.where(new, np.abs(flows[:, some]), -1).argmax(axis=0)
            more[some] = _standing_for(steps, span.shares, flows[:, some] * new, places)
            unseen[some] &= ~span.shows[more["row"][some]]
            yield more

    def _second_instants(self, links: Ints, wanted: Flags) -> Iterator[Records]:
        """For each group, the step whose tanks are least like those of its first instant. The pumps then work at other
        points of their curves, where a little head may cost much flow."""
        span, flows = self._span, self._steps.flow.take(links[wanted], axis=1)
        levels = self._steps.states.volume * self._drift.levels_per_volume
        for group in span.groups if wanted.any() else ():
            firsts, place = np.unique(np.abs(flows[group]).argmax(axis=0), return_inverse=True)
            unlike = np.array([np.abs(levels[group] - levels[group[k]]).sum(axis=1).argmax() for k in firsts.tolist()])
            instants = np.zeros(len(links), _INSTANT)
            instants[wanted] = _standing_for(group, span.shares[group], flows[group], unlike[place])
            yield instants

    def _solve(self, links: Ints, rows: Ints) -> Tally:
        failures = links[:, np.newaxis]
        program = plain_program(self._span.normal.timed, Cases.failing(failures, self._steps.times[rows]), failures)
        loop = self._span.loop(program)
        loop.counts_storage = False
        return loop.judge(np.lexsort((np.abs(self._steps.flow[rows, links]), rows)), False)


def _greatest(rows: Ints, shares: Floats, flows: Singles) -> Records:
    return _standing_for(rows, shares, flows, np.abs(flows).argmax(axis=0))


def _standing_for(rows: Ints, shares: Floats, flows: Singles, places: Ints) -> Records:
    """Each link's `_INSTANT` for some steps, at one place among them."""
    instants, own = np.zeros(len(places), _INSTANT), flows[places, np.arange(len(places))]
    carried, size = flows * np.sign(own) * shares[:, np.newaxis], np.abs(own).clip(1e-12)
    both_ways = np.stack([carried, -carried], axis=1)  # side by side, since `sum` rounds a lone column otherwise
    along, against = np.maximum(both_ways, 0.0, out=both_ways).sum(axis=0)
    instants["row"], instants["along"], instants["against"] = rows[places], along / size, against / size
    return instants


def _share_used(tally: Tally) -> Floats:
    """Of any load's least margin, or of any node's above a vacuum."""
    used: Floats = np.maximum(tally.signals["margin_used"], tally.signals["vacuum_used"])
    return used


def _is_quiet(tally: Tally, cut_off: Ints) -> Flags:
    figures = tally.figures
    others = np.any([figures[name] for name in ("low_pressure", "low_flow", "worsened", *DOUBTS)], axis=0)
    quiet: Flags = figures["supported"] & (figures["unreachable"] == cut_off) & ~others
    return quiet & (_share_used(tally) <= _SPARE) & (tally.signals["head_rise"] <= MOST_RISE)
