"""Taking out each valve-bounded segment, as a repair does."""

from collections import defaultdict

from attrs import asdict, evolve, frozen

from fluidgraph_core import Diagnostic, Network
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import N_, _
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.study_result import starting_point
from fluidgraph_plugins.reliability.segments.result import SegmentCase, SegmentResult
from fluidgraph_plugins.reliability.sweeps.cases import SweepCase, ranked_cases
from fluidgraph_plugins.segments.boundaries import Segment, segments_of
from fluidgraph_plugins.segments.sections import ValvesOption, known_valves, no_valves_known
from fluidgraph_plugins.segments.valves import Valve, valve_links
from fluidgraph_plugins.studies import AsTool, FailureOptions, option, study


@frozen
class SegmentOptions(ValvesOption, FailureOptions):
    list_loads: bool = option("They are always named.", True, hidden=("tool", "form"))


_TOOL = AsTool(
    description="""Shut each valve-bounded segment, as a repair does: which valves to close, and who loses service.

    Returns pipework_maintainable and, with work on each valve too, concurrently_maintainable (null: not known). Then
    cases, worst first, each with its valves, links and nodes, the counts of sweep_failures and their ids in loads.
    """,
    element=("element", "Show only the segments to shut for work on this link or node."),
)


@study(
    SegmentOptions,
    SegmentResult,
    title=N_("Rank every repair"),
    flag_of=("sweep", "Take out each valve-bounded segment, as a repair does."),
    tool=_TOOL,
)
def sweep_segments(network: Network, options: SegmentOptions, job: Job) -> SegmentResult:
    """Take out each segment between isolation valves in turn, as a repair does, and rank the harm."""
    known = known_valves(network, options.valves)
    isolating = valve_links(network) if known is None else known
    failures = FailureStudy(network, options, job)
    graph, segments = network.graph, segments_of(failures.evaluator.situation, isolating)
    stopped = [segment.stopped(network) for segment in segments]
    loads = set(graph.drawing(failures.evaluator.loads).tolist())
    owners = [_owner(network, segment, failures.owners) for segment in segments]
    cases = tuple(
        SegmentCase(
            **asdict(row, recurse=False),
            segment=index + 1,
            valves=tuple(segments[index].valves),
            links=tuple(graph.link_ids[link] for link in segments[index].links),
            nodes=tuple(graph.node_ids[node] for node in segments[index].nodes),
            load_only=_is_a_load_alone(segments[index], owners[index], row, loads),
        )
        for index, row in ranked_cases(failures, stopped, owners)
    )
    shared = starting_point(failures, [] if known else [_no_valves(has_control_valves=bool(isolating))])
    result = SegmentResult(studied=network, order=1, examined=len(cases), cases=cases, **shared)
    if result.pipework_maintainable is False:
        return result
    return evolve(result, valve_cases=_valve_cases(failures, segments, stopped))


def _owner(network: Network, segment: Segment, owners: Ints) -> int:
    """The exchanger within whose own branch a segment lies, by its place among the loads, or -1."""
    found = set(owners[segment.links or [len(network.links) + node for node in segment.nodes]].tolist())
    return found.pop() if len(found) == 1 else -1


def _is_a_load_alone(segment: Segment, owner: int, case: SweepCase, loads: set[int]) -> bool:
    if owner >= 0:
        return case.loads_harmed <= 1 and not case.counts
    return not segment.links and segment.nodes[0] in loads


def _valve_cases(study: FailureStudy, segments: list[Segment], stopped: list[list[int]]) -> dict[Valve, SweepCase]:
    both_sides: dict[Valve, set[int]] = defaultdict(set)
    for segment, elements in zip(segments, stopped, strict=True):
        for valve in (*segment.valves, *segment.shut_valves):
            both_sides[valve].update(elements)
    valves, cases = list(both_sides), [sorted(elements) for elements in both_sides.values()]
    owners = study.owners[[study.network.graph.link_index[valve.link] for valve in valves]].tolist()
    return {valves[index]: row for index, row in ranked_cases(study, cases, owners) if row.counts}


def _no_valves(has_control_valves: bool) -> Diagnostic:
    message = _("There are no isolation valves, so any repair shuts down all that is joined to it.")
    if has_control_valves:
        message = _("No isolation valves are known, so only control valves bound these segments. Real ones may differ.")
    return evolve(no_valves_known(), message=message)
