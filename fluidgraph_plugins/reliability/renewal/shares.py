"""The risk by load, and what each isolation valve holds off."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from heapq import nlargest

import numpy as np
from attrs import frozen

from fluidgraph_plugins.reliability.renewal.consequences import Consequences, Repair
from fluidgraph_plugins.reliability.renewal.failures import Failure
from fluidgraph_plugins.segments.sections import Sections
from fluidgraph_plugins.segments.valves import Valve

_CAUSES = 3


@frozen
class LoadRisk:
    load_id: str
    customers: float
    hours_per_year: float
    dry_hours_per_year: float
    causes: tuple[str, ...]
    """The few failures that cost it most."""
    share: float | None
    """Of its hours, that they cause."""


@frozen
class ValveRisk:
    valve: Valve
    customer_hours_per_year: float | None
    """What a year's repairs would cost more if it stuck. Null if one of them would have no solution."""
    failures_per_year: float
    """Of the links for which it must close."""


def by_load(failures: Sequence[Failure], found: Consequences) -> list[LoadRisk]:
    """Worst first."""
    hours, dry = np.zeros((2, len(found.customers)))
    most, causes = np.zeros((_CAUSES + 1, len(hours))), np.zeros((_CAUSES + 1, len(hours)), np.int64)
    rates = defaultdict[Repair, dict[int, float]](dict)
    for place, failure in enumerate(failures):
        if failure.per_year and failure.repair:
            rates[failure.repair][place] = failure.per_year
    for repair, by_place in rates.items():
        loads, per_year = (each := found[repair]).harmed, sum(by_place.values())
        hours[loads] += per_year * each.hours
        dry[loads] += per_year * each.dry_hours
        for place in nlargest(_CAUSES, by_place, by_place.__getitem__) if len(loads) else ():
            most[-1, loads], causes[-1, loads] = by_place[place] * each.hours, place
            order = np.argsort(-most[:, loads], axis=0, kind="stable")
            most[:, loads], causes[:, loads] = (np.take_along_axis(t[:, loads], order, 0) for t in (most, causes))
    rows = [
        LoadRisk(
            name,
            found.customers.item(load),
            hours.item(load),
            dry.item(load),
            tuple(failures[place].id for place in causes[:-1, load][most[:-1, load] > 0].tolist()),
            most[:-1, load].sum().item() / hours.item(load) if hours[load] else None,
        )
        for load, name in enumerate(found.evaluator.load_ids)
    ]
    return sorted(rows, key=lambda row: -row.hours_per_year)


def by_valve(failures: Sequence[Failure], sections: Sections, found: Consequences) -> list[ValveRisk]:
    """Worst first. With a valve stuck, a repair also shuts the segment on its other side."""
    wider: dict[Valve, list[tuple[float, Repair, Repair]]] = defaultdict(list, {v: [] for v in sections.valves})

    @cache
    def widened(repair: Repair, valve: Valve) -> Repair:
        return Repair(tuple(sorted({*repair.stopped, *sections.stopped_beside(valve)})), repair.seconds)

    for failure in failures:
        if failure.kind == "link" and failure.per_year and (repair := failure.repair):
            for valve in sections.around(failure.element).valves:
                wider[valve].append((failure.per_year, repair, widened(repair, valve)))
    found.solve(stuck for each in wider.values() for _rate, _repair, stuck in each)

    def row(valve: Valve) -> ValveRisk:
        pairs = [(rate, found[repair], found[stuck]) for rate, repair, stuck in wider[valve]]
        more = sum(rate * (stuck.customer_hours - sound.customer_hours) for rate, sound, stuck in pairs)
        is_known = all(sound.supported and stuck.supported for _rate, sound, stuck in pairs)
        return ValveRisk(valve, float(more) if is_known else None, float(sum(rate for rate, *_both in pairs)))

    return sorted(
        map(row, wider), key=lambda r: (r.customer_hours_per_year is not None, -(r.customer_hours_per_year or 0))
    )
