"""Taking out each valve-bounded segment, as a repair does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Unpack

import numpy as np
from attrs import asdict, evolve, frozen

from fluidgraph_core import Diagnostic, Network, RenderOptions, Scenario
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.running.batches import batch_size, unharmed
from fluidgraph_plugins.reliability.running.run import Run, RunOptions
from fluidgraph_plugins.reliability.running.study_result import load_ids, starting_point
from fluidgraph_plugins.reliability.segments.boundaries import Segment, segments_of
from fluidgraph_plugins.reliability.segments.report import segment_report
from fluidgraph_plugins.reliability.segments.valves import Valve, placed, read_valves, valve_links
from fluidgraph_plugins.reliability.sweeps.cases import CaseTable, SweepCase
from fluidgraph_plugins.reliability.sweeps.study import SweepResult
from fluidgraph_plugins.reporting import Report

_BATCH_FAILURES = 1_000_000


@frozen(kw_only=True)
class SegmentCase(SweepCase):
    """`failed` holds all that stops carrying water: the segment's links and sources, and its valves' links."""

    segment: int
    valves: tuple[Valve, ...]
    links: tuple[str, ...]
    nodes: tuple[str, ...]
    load_only: bool
    """Whether it is just a load between its valves, with no pipework to maintain."""

    def to_dict(self) -> dict[str, Any]:
        parts = {"links": list(self.links), "nodes": list(self.nodes), "load_only": self.load_only}
        return {"segment": self.segment, "valves": list(map(asdict, self.valves))} | SweepCase.to_dict(self) | parts


@frozen(kw_only=True, repr=False)
class SegmentResult(SweepResult):
    cases: Sequence[SegmentCase]
    valve_obstacles: tuple[Valve, ...] | None = None
    """The valves that cannot be shown to come out without harm, which takes the segments on both sides.

    They are examined only in a network that is concurrently maintainable.
    """

    @property
    def obstacles(self) -> list[SegmentCase]:
        """The segments that cannot be shown to come out without harm."""
        return [case for case in self.cases if case.harmful and not case.load_only]

    @property
    def harmful(self) -> bool:
        return bool(self.obstacles)

    @property
    def concurrently_maintainable(self) -> bool | None:
        """Whether any one segment can be out with every load served. Null where that is not known."""
        if self.already_failing or any(case.supported for case in self.obstacles):
            return False
        return None if self.obstacles or self.already_on_storage else True

    def to_dict(self) -> dict[str, Any]:
        return SweepResult.to_dict(self) | {
            "concurrently_maintainable": self.concurrently_maintainable,
            "valve_obstacles": None if self.valve_obstacles is None else list(map(asdict, self.valve_obstacles)),
        }

    def to_report(self, options: RenderOptions) -> Report:
        return segment_report(self, options)


def sweep_segments(
    network: Network,
    scenario: str | Scenario | None = None,
    *,
    valves: str | PathLike[str] | Iterable[Valve | Sequence[str]] | None = None,
    **options: Unpack[RunOptions],
) -> SegmentResult:
    """`valves` is a CSV file or (link, node) pairs. Without it, the network's valve links are the isolation valves."""
    if isinstance(valves, str | PathLike):
        valves = read_valves(network, valves)
    isolating = valve_links(network) if valves is None else placed(network, valves)
    run = Run(network, scenario, options)
    study, graph, segments = run.study, network.graph, segments_of(run.study.situation, isolating)
    stopped = [segment.stopped(network) for segment in segments]
    loads = set(network.instant.loads.tolist())
    cases = tuple(
        SegmentCase(
            **asdict(row, recurse=False),
            segment=index + 1,
            valves=tuple(segments[index].valves),
            links=tuple(graph.link_ids[link] for link in segments[index].links),
            nodes=tuple(graph.node_ids[node] for node in segments[index].nodes),
            load_only=not segments[index].links and segments[index].nodes[0] in loads,
        )
        for index, row in _worst_first(run, stopped)
    )
    result = SegmentResult(order=1, examined=len(cases), cases=cases, **starting_point(study, _caveats(isolating)))
    if not result.concurrently_maintainable:
        return result
    return evolve(result, valve_obstacles=_valve_obstacles(run, segments, stopped))


def _valve_obstacles(run: Run, segments: list[Segment], stopped: list[list[int]]) -> tuple[Valve, ...]:
    both_sides: dict[Valve, set[int]] = defaultdict(set)
    for segment, elements in zip(segments, stopped, strict=True):
        for valve in (*segment.valves, *segment.shut_valves):
            both_sides[valve].update(elements)
    valves, cases = list(both_sides), [sorted(elements) for elements in both_sides.values()]
    return tuple(valves[index] for index, row in _worst_first(run, cases) if row.harmful)


def _worst_first(run: Run, cases: list[list[int]]) -> list[tuple[int, SweepCase]]:
    """Judge lists of elements that stop together. Each row comes with the index of its list."""
    study = run.study
    by_size = sorted(range(len(cases)), key=lambda index: -len(cases[index]))
    batches = _padded([cases[index] for index in by_size], batch_size(study, detailed=True))
    table, spared = CaseTable(load_ids(study)), unharmed(study.baseline)
    for failures, batch in run.judged(((failures, failures) for failures in batches), len(cases), detailed=True):
        table.add(failures, batch.tallies, batch.loads & spared)
    rows = table.rows(study.network.graph.references)
    return [(by_size[position], rows[position]) for position in table.ranking().tolist()]


def _padded(cases: list[list[int]], most: int) -> Iterator[Ints]:
    """Tables of cases that come longest first, each of a bounded size."""
    first = 0
    while first < len(cases):
        width = max(1, len(cases[first]))
        some = cases[first : first + max(1, min(most, _BATCH_FAILURES // width))]
        yield np.array([case + [-1] * (width - len(case)) for case in some], np.int64)
        first += len(some)


def _caveats(valves: list[Valve]) -> list[Diagnostic]:
    message = _("There are no isolation valves, so any repair shuts down all that is joined to it.")
    advice = _("List the valves in a CSV file with the columns link and node.")
    return [] if valves else [Diagnostic("no_isolation_valves", "warning", message, suggestion=advice)]
