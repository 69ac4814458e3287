"""A trace, or one steady state, as the columns that the rules on a run are given."""

from collections import defaultdict

import numpy as np

from fluidgraph_core import Link, Network, Run, Solved
from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_core.model import pressure_controls
from fluidgraph_core.results import setting_of
from fluidgraph_plugins.inspection.devices import TRICKLE
from fluidgraph_plugins.outages import StateChange, Trace

_COMMANDS = ("control", "rule", "pattern", "standby")


def steady_run(solved: Solved) -> Run:
    network, state, instant = solved.network, solved.state, solved.network.instant
    links = {number: link for number, link in state.commanded.items() if number < len(network.links)}
    switched = {number: np.array([link.is_on]) for number, link in links.items()}
    flow, loads = state.flow[np.newaxis], network.graph.drawing(instant.loads)
    tanks = np.array([node for node in instant.sources.tolist() if network.nodes[node].stores], np.int64)
    return Run(
        network=network,
        times=np.zeros(1, np.int64),
        pressure=state.pressure[np.newaxis],
        flow=flow,
        loads=loads,
        required=instant.demand[np.newaxis, loads],
        tanks=tanks,
        levels=np.array([[network.nodes[node].level for node in tanks.tolist()]], float),
        switched=_less_relieved(network, switched, flow),
        settings={number: np.array([setting_of(link)]) for number, link in links.items()},
    )


def run_of(network: Network, trace: Trace) -> Run:
    """`network` is as written. The trace starts at time zero, and has a step."""
    links, changes = network.instant.links, defaultdict(list)
    for change in trace.events:
        changes[change.element].append(change)
    # What pressure controls and standbys do at the start is no change, and only a solution tells it.
    is_decided = not (pressure_controls(network) or network.instant.standbys)
    first = {} if is_decided else trace.solved_at(0).state.commanded
    switched, settings = {}, {}
    for number, link in enumerate(links):
        if number in changes or number in first:
            own = _worked(first.get(number, link), changes.get(number, []), trace, trace.flow[:, number])
            switched[number], settings[number] = own
    for number in network.instant.links_by_type.get("inline_pump", ()):
        if network.links[number].holds:  # the speed at which it holds its pressure is not recorded
            settings[number] = np.full(len(trace.times), np.nan)
    loads = network.graph.drawing(trace.loads)
    return Run(
        network=network,
        times=trace.times,
        pressure=trace.pressure,
        flow=trace.flow,
        loads=loads,
        required=trace.required[:, : len(loads)],
        tanks=trace.tanks,
        levels=trace.levels,
        is_complete=trace.supported,
        switched=_less_relieved(network, switched, trace.flow),
        settings=settings,
    )


def _worked(link: Link, changes: list[StateChange], trace: Trace, flow: Floats) -> tuple[Flags, Floats]:
    """By step: whether a link is on, and its setting."""
    starts = np.searchsorted(trace.times, [change.time for change in changes], "left")
    states = [(link.is_on, setting_of(link), True)]
    for change in changes:
        if change.cause in _COMMANDS:
            states.append((change.state != "closed", np.nan if change.setting is None else change.setting, True))
        else:  # what controls did while an outage or an action overruled them is not recorded
            setting = states[-1][1] if change.setting is None else change.setting
            states.append((change.state not in ("closed", "failed"), setting, False))
    is_on, setting, is_known = np.repeat(states, np.diff([0, *starts, len(flow)]), axis=0).T
    return np.where(is_known, is_on, is_on * (np.abs(flow) > TRICKLE)).astype(bool), setting


def _less_relieved(network: Network, switched: dict[int, Flags], flow: Floats) -> dict[int, Flags]:
    """A duty whose standby has taken over has tripped."""

    def is_on(link: int) -> Flags:
        return switched.get(link, np.full(len(flow), network.instant.links[link].is_on))

    for standby in switched.keys() & set(network.instant.standbys):
        for duty in (
            number for name in network.links[standby].standby_for if (number := network.find(name)) < flow.shape[1]
        ):
            switched[duty] = is_on(duty) & ~(switched[standby] & ~(flow[:, duty] > TRICKLE))
    return switched
