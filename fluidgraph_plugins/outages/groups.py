"""Cases in which groups fail, as cases of the elements that these take out. No solver knows of groups."""

from itertools import groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core import Situation
from fluidgraph_core.model import with_dependants
from fluidgraph_plugins.outages.cases import EVENT, Cases, Happening


def without_groups(situation: Situation, cases: Cases) -> Cases:
    """A group can `FAIL` and be `RESTORE`d. Those that the situation has out are so throughout."""
    groups, events = situation.network.graph.groups, cases.events
    if not groups:
        return cases
    named = np.isin(events["element"], list(groups)) & (events["kind"] != int(Happening.NOTHING))
    rows = {case: _expanded(situation, events[case]) for case in np.flatnonzero(named.any(axis=1)).tolist()}
    if not rows:
        return cases
    table = np.zeros((len(cases), max(events.shape[1], *map(len, rows.values()))), EVENT)
    table[:, : events.shape[1]] = events
    for case, row in rows.items():
        table[case] = np.zeros(1, EVENT)
        table[case, : len(row)] = row
    return Cases(cases.timing, table)


def _expanded(situation: Situation, events: NDArray[np.void]) -> NDArray[np.void]:
    """An element is back only when it is repaired itself, and so is every group that took it out."""
    network, rows = situation.network, list[tuple[int, float, int, int]]()
    failed, out = set(situation.failed), situation.failed
    for after, simultaneous in groupby(sorted(events.tolist(), key=itemgetter(0)), itemgetter(0)):
        others, restored = [], set()
        for event in simultaneous:
            _after, _value, number, kind = event
            if kind == Happening.FAIL:
                failed.add(number)
            elif kind == Happening.RESTORE:
                restored.add(number)
                failed -= {number} - situation.failed
            elif kind != Happening.NOTHING:
                others.append(event)
        before, out = out, with_dependants(network, failed)
        for kind, numbers in ((Happening.RESTORE, (before | restored) - out), (Happening.FAIL, out - before)):
            rows += [(after, 0.0, number, kind) for number in sorted(numbers - network.graph.groups.keys())]
        rows += others
    return np.array(rows, EVENT)
