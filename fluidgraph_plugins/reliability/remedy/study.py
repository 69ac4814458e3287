"""Looking for what would restore a failing load. Nothing is offered that has not been solved."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, takewhile
from typing import Any, Unpack

import numpy as np
from attrs import evolve

from fluidgraph_core import Network, Scenario, Situation, Solved, Status
from fluidgraph_core.arrays import Codes, nullable
from fluidgraph_core.language import _
from fluidgraph_core.model import Measurements, with_present
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.results import marks_of
from fluidgraph_core.units import kilopascals, litres_per_second
from fluidgraph_plugins.clock import Time, time_of
from fluidgraph_plugins.execution import Job, JobOptions
from fluidgraph_plugins.explanation.explaining import find_load
from fluidgraph_plugins.outages import warm_situation
from fluidgraph_plugins.reliability.remedy.later import later_remedies
from fluidgraph_plugins.reliability.remedy.result import Kind, Remedy, RemedySearch
from fluidgraph_plugins.reliability.remedy.searches import least_steps
from fluidgraph_plugins.reliability.response.candidates import nearest_first
from fluidgraph_plugins.reliability.response.search import Choice, Outcome, Search

FEWEST_TRIALS, MOST_TRIALS = 24, 300
"""How many sets of standbys are tried one by one, in the largest networks and in small ones."""
_ELEMENTS_TO_SOLVE = 100_000
_TRIALS_A_SOURCE = 8
MOST_RISE = 2.5e6
"""Pascals by which a source may be raised."""
_MOST_SPEED_RISE = 50
"""In percent."""

# Values are searched in the steps in which they are shown, so that the figure read is the figure verified.
_PASCAL_STEP, _STEPS_PER_METRE, _FLOW_DECIMALS = 10, 100, 6


def search_remedies(
    network: Network,
    load_id: str,
    scenario: str | Scenario | None = None,
    *,
    fail: Iterable[str] = (),
    solver: str | None = None,
    start: Time | None = None,
    demand: str = "pressure",
    now: Measurements | None = None,
    **means: Unpack[JobOptions],
) -> RemedySearch:
    """What would restore a load, and what was left untried. Nothing is sought for one that is unsolved.

    For one that is harmed only later, or by what has been out since `start`, the remedies are plans of action.
    """
    job, since = Job(**means), round(network.at) if start is None else time_of(network, start)
    time = since if start is not None or network.is_instant else None
    situation = warm_situation(job.engine, network, with_present(network, scenario, now or {}, (), time), fail)
    if start is not None or situation.actions:
        return later_remedies(job, situation, load_id, since, solver, demand)

    def solve(situation: Situation) -> Solved:
        job.stop_if_cancelled()  # each trial depends on the last, so they are not batched
        return job.engine.solve(situation, solver)

    before = solve(situation)
    search = _RemedySearch(before, load_id, solve)
    status = before.statuses[search.load]
    if status < Status.LOW_FLOW:
        return later_remedies(job, situation, load_id, since, solver, demand)
    if status > Status.UNREACHABLE:
        return RemedySearch()
    searches = [search.openings]
    if status != Status.UNREACHABLE:
        is_exchanger = before.network.instant.is_exchanger[search.load]
        searches += [search.source_rises, search.speed_rises if is_exchanger else search.demand_cuts]
    found = [remedy for each in job.counted(searches) for remedy in each()]
    if not found:
        search.notes.insert(
            0, _("No remedy was found. Repairs, new pipes, other settings and mixed changes were not tried.")
        )
    return RemedySearch(tuple(sorted(found, key=lambda remedy: bool(remedy.harms))), tuple(search.notes))


def remedies(
    network: Network, load_id: str, scenario: str | Scenario | None = None, **options: Any
) -> tuple[Remedy, ...]:
    """The remedies of `search_remedies`, without its notes."""
    return search_remedies(network, load_id, scenario, **options).remedies


class _RemedySearch:
    def __init__(self, before: Solved, load_id: str, solve_with: Callable[[Situation], Solved]) -> None:
        self._before, self._solve_with = before, solve_with
        self._network = network = before.network
        self._names = network.graph.references
        self._load_ids = network.graph.load_ids(network.instant.loads)
        self.load = self._load_ids.index(find_load(before.result(()), load_id).load_id)
        self._node = int(network.instant.loads[self.load])
        self._trials = min(max(_ELEMENTS_TO_SOLVE // len(network.elements), FEWEST_TRIALS), MOST_TRIALS)
        self.notes: list[str] = []

    def openings(self) -> Iterator[Remedy]:
        before, links = self._before, len(self._network.links)
        idle = np.concatenate([~before.situation.in_service[:links], before.stopped])
        idle[list(before.state.standbys)] = False
        standbys = [element for element in self._nearest_first() if idle[element]]
        standbys = [element for element in standbys if not self._network.elements[element].proposed]
        solved: dict[Choice, Solved | None] = {}

        def trial(choices: Sequence[Choice]) -> Iterator[Outcome]:
            for choice in choices:
                solved[choice] = self._restored([standbys[number] for number in choice]) if choice else None
                yield Outcome(False, float(solved[choice] is None))

        count = len(standbys)
        sets = accumulate(math.comb(count, size) for size in range(1, count + 1))
        most = max(sum(1 for _sets in takewhile(lambda total: total <= self._trials, sets)), 1)
        search = Search(trial, standbys, self._trials).run(most)
        if count > self._trials:
            note = _("Of {total:,} closed links and stopped sources, only the nearest {count} were each tried alone.")
            self.notes.append(note.format(total=count, count=self._trials))
        elif most < count:
            note = _("Not every combination of the {total} closed links and stopped sources was tried.")
            self.notes.append(note.format(total=count))
        search.thin_out()
        for choice in search.solutions():
            opened, after = [standbys[number] for number in choice], solved[choice]
            assert after
            yield self._remedy("open", opened, None, after, [self._switching(element) for element in opened])

    def source_rises(self) -> Iterator[Remedy]:
        network, running = self._network, np.append(np.zeros(len(self._network.links), bool), self._before.running)
        sources = [e for e in self._nearest_first() if running[e] and network.elements[e].type in ("pump", "reservoir")]
        most = self._trials // _TRIALS_A_SOURCE
        if len(sources) > most:
            note = _("Of {total:,} running pumps and reservoirs, only the nearest {count} were tried at a higher head.")
            self.notes.append(note.format(total=len(sources), count=most))
        for source in sources[:most]:
            yield from self._rise(source)

    def _rise(self, source: int) -> Iterator[Remedy]:
        instant, node = self._network.instant, source - len(self._network.links)
        pump = self._network.nodes[node].type == "pump"
        step = _PASCAL_STEP if pump else instant.weight / _STEPS_PER_METRE
        now = math.floor(
            (instant.source_pressure[node] + (0 if pump else instant.elevation[node] * instant.weight)) / step
        )

        def value(steps: int) -> float:
            return float((now + steps) * _PASCAL_STEP) if pump else (now + steps) / _STEPS_PER_METRE

        def trial(steps: int) -> Solved | None:
            change = {"pressure": value(steps)} if pump else {"head": value(steps), "pattern": None}
            return self._restored(changes={source: change})

        lacking = self._network.derived(marks_of).pressure[self.load] - self._before.state.pressure[self._node]
        if found := least_steps(trial, math.ceil((lacking if lacking > 0 else 1e4) / step), int(MOST_RISE / step)):
            least, name = value(found[0]), self._names[source]
            if pump:
                words = _("Raise the pressure of {id} to {pressure}.").format(id=name, pressure=kilopascals(least))
            else:
                words = _("Raise the head of {id} to {head:.2f} m.").format(id=name, head=least)
            yield self._remedy("source_pressure" if pump else "source_head", [source], least, found[1], [words])

    def speed_rises(self) -> Iterator[Remedy]:
        """All the pumps together, since one that is faster than those beside it shuts them off."""
        state, instant, joined = self._before.state, self._network.instant, set(self._nearest_first())
        pumps = [k for k in instant.links_by_type.get("inline_pump", ()) if k in joined and state.flow[k] > 0]
        speeds = {k: state.commanded.get(k, instant.links[k]).speed for k in pumps}

        def trial(percent: int) -> Solved | None:
            faster = {k: {"state": "open", "speed": speed * (1 + percent / 100)} for k, speed in speeds.items()}
            return self._restored(changes=faster)

        if speeds and (found := least_steps(trial, 10, _MOST_SPEED_RISE)):
            words = _("Run {ids} {percent}% faster, if the drives and motors allow it.")
            words = words.format(ids=listing([self._names[k] for k in speeds]), percent=found[0])
            yield self._remedy("pump_speed", list(speeds), 1 + found[0] / 100, found[1], [words])

    def demand_cuts(self) -> Iterator[Remedy]:
        instant, element = self._network.instant, len(self._network.links) + self._node
        required, minimum = float(instant.required_flow[self.load]), float(instant.min_flow[self.load])
        step = 10.0 ** max(-_FLOW_DECIMALS, math.floor(math.log10(required)) - 3)
        steps = math.ceil(required / step)

        def value(cut: int) -> float:
            return round((steps - cut) * step, _FLOW_DECIMALS)

        def trial(cut: int) -> Solved | None:
            # Served means served in full, so the pass mark moves with the demand.
            change = {"required_flow": value(cut), "min_flow": None if math.isnan(minimum) else value(cut)}
            return self._restored(changes={element: change})

        def harmless(cut: int) -> Solved | None:
            return after if (after := trial(cut)) and not self._harmed(after, spared) else None

        def remedy(cut: int, after: Solved, sentence: str) -> Remedy:
            words = [sentence.format(required=litres_per_second(required), flow=litres_per_second(value(cut)))]
            if value(cut) < minimum:
                words.append(_("That is below its minimum flow of {flow}.").format(flow=litres_per_second(minimum)))
            return self._remedy("demand", [element], value(cut), after, words, spared)

        if not (found := least_steps(trial, steps - 1, steps - 1)):
            return
        # Loads that this one's own demand pulls under their marks fail already, so compare with its drawing least.
        spared = np.minimum(self._before.statuses, (trial(steps - 1) or self._before).statuses)
        if not self._harmed(found[1], spared):
            yield remedy(*found, _("Cut its demand from {required} to {flow}, the most that can be served."))
            return
        if gentle := least_steps(harmless, steps - 1, steps - 1):
            yield remedy(*gentle, _("Cut its demand from {required} to {flow}, the most that harms no other load."))
        yield remedy(*found, _("Cut its demand from {required} to {flow}, the most that its own pass mark allows."))

    def _nearest_first(self) -> Iterator[int]:
        return nearest_first(self._network, [self._node], self._before.situation.failed)

    def _restored(
        self, opened: Sequence[int] = (), changes: Mapping[int, Mapping[str, Any]] | None = None
    ) -> Solved | None:
        """The network after a change, if the load is then in service."""
        situation = self._before.situation
        network = self._network.changed({**{element: {"state": "open"} for element in opened}, **(changes or {})})
        after = self._solve_with(evolve(situation, network=network, closed=situation.closed.difference(opened)))
        return after if after.statuses[self.load] < Status.LOW_FLOW else None

    def _harmed(self, after: Solved, before: Codes) -> tuple[str, ...]:
        worse = (after.statuses > before) & (after.statuses >= Status.LOW_FLOW)
        return tuple(self._load_ids[load] for load in np.flatnonzero(worse).tolist())

    def _switching(self, element: int) -> str:
        is_pump = self._network.elements[element].type in ("pump", "inline_pump")
        return (_("Start {id}.") if is_pump else _("Open {id}.")).format(id=self._names[element])

    def _remedy(
        self,
        kind: Kind,
        elements: Sequence[int],
        value: float | None,
        after: Solved,
        words: list[str],
        before: Codes | None = None,
    ) -> Remedy:
        harms = self._harmed(after, self._before.statuses if before is None else before)
        if not np.isnan(after.storage_hours[self.load]):
            words.append(_("Only tanks would then supply it."))
        if harms:
            words.append(_("This would harm {loads}.").format(loads=listing(harms)))
        pressure = nullable(after.state.pressure[[self._node]])[0]
        return Remedy(kind, tuple(self._names[e] for e in elements), value, pressure, harms, sentences(words))
