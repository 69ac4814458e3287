"""Availability over time, against closed forms and against years of failures drawn at random."""

import math
import random

import pytest

from fluidgraph_core import load_data
from fluidgraph_plugins.reliability import reliability

HOUR, YEAR = 3600.0, 8760.0


def rated(per_year, hours):
    return {"failure_rate": f"{per_year} /year", "repair_time": hours * HOUR}


def works(feeds, volume, factors=(1.0,), **tables):
    """Valves pass set flows from a reservoir into a full tank, from which a town draws 10 L/s times a factor."""
    tank = {
        "elevation": 30.0,
        "level": 4.0,
        "min_level": 0.0,
        "max_level": 4.0,
        "diameter": math.sqrt(volume / math.pi),
    }
    main = {"diameter": 0.3, "length": 50.0, "hazen_williams": 130.0}
    nodes = [
        {"id": "R", "type": "reservoir", "head": 80.0},
        *({"id": id, "type": "junction", "elevation": 0.0} for id in ("In", "Out")),
        {"id": "T", "type": "tank", **tank},
        {"id": "Town", "type": "junction", "elevation": 0.0, "demand": 0.01, "pattern": "day", "min_pressure": 1e5},
    ]
    ends = {"Intake": ("R", "In"), "Inlet": ("Out", "T"), "Main": ("T", "Town")}
    return load_data(
        {
            "fluid": {"density": 1000.0},
            "times": {"pattern_step": 24 * HOUR / len(factors)},
            "nodes": nodes,
            "pipes": [{"id": id, "from": start, "to": end, **main} for id, (start, end) in ends.items()],
            "valves": [
                {"id": id, "from": "In", "to": "Out", "type": "fcv", "setting": flow, "kv": 900.0, **rates}
                for id, (flow, rates) in feeds.items()
            ],
            "patterns": [{"id": "day", "factors": list(factors)}],
            **tables,
        }
    )


def hours_a_year(network, **options):
    [town] = reliability(network, **options).loads
    return town.outage.hours_per_year


@pytest.mark.parametrize(("first", "second", "stored"), [(12, 12, 8), (20, 6, 2), (3, 16, 0.5)])
def test_two_repairs_overlap_for_less_than_either_lasts(first, second, stored):
    """A random instant with both down finds each at any point of its repair, and harm takes both past the store."""
    network = works({"A": (0.04, rated(7.3, first)), "B": (0.04, rated(7.3, second))}, stored * 36)
    odds = [7.3 * hours / YEAR for hours in (first, second)]
    both_down = math.prod(each / (1 + each) for each in odds)
    bounds = hours_a_year(network, elements=["A", "B"], start=0)
    assert bounds.low == bounds.high
    assert bounds.low == pytest.approx(YEAR * both_down * (1 - stored / first) * (1 - stored / second), rel=0.01)


def test_a_failure_that_changes_nothing_takes_nothing_from_another():
    network = works({"A": (0.04, rated(10, 12)), "B": (1e-9, rated(400, 2))}, 8 * 36)
    [town] = reliability(network, elements=["A", "B"], start=0).loads
    odds = 10 * 12 / YEAR
    assert town.outage.unavailability.low == pytest.approx(odds / (1 + odds) * 4 / 12, rel=1e-3)
    assert [each.element for each in town.outage.importance] == ["A"]


def test_repairs_that_outlast_the_outage_are_between_the_bounds():
    network = works({"A": (0.04, rated(7.3, 12)), "B": (0.04, rated(7.3, 12))}, 4 * 36)
    exact, cut = (hours_a_year(network, elements=["A", "B"], start=0, duration=each) for each in ("12 h", "6 h"))
    assert 0 < cut.low < exact.low < cut.high


def drawn_hours_a_year(failures, inflow, volume, demands, years, seed):
    """Nothing of FluidGraph: in hours and m³/h, a tank is followed from one event to the next."""
    draw, events = random.Random(seed), [(years * YEAR, None)]
    for name, (per_year, repair) in failures.items():
        time = 0.0
        while (time := time + draw.expovariate(per_year / YEAR)) < years * YEAR:
            events += [(time, name), (time := time + repair, name)]
    down, stored, now, dry, period = set(), volume, 0.0, 0.0, 24 / len(demands)
    for time, name in sorted(events, key=lambda event: event[0]):
        supply = inflow(down)
        while now < time and not (stored == volume and supply >= max(demands)):
            turn = int(now / period)
            until, net = min(time, (turn + 1) * period), supply - demands[turn % len(demands)]
            stored += net * (until - now)
            dry += stored / net if stored < 0 else 0.0
            stored, now = min(max(stored, 0.0), volume), until
        now, down = time, down ^ {name}
    return dry / years


def test_groups_and_overlaps_agree_with_failures_drawn_at_random():
    """B alone cannot keep up, so it matters how long A has been out when the next thing fails. A has two boards."""
    failures = {"A": (4, 13), "B": (25, 14), "Flood": (1, 6), "North": (20, 16), "South": (20, 10)}
    rates = {name: rated(*values) for name, values in failures.items()}
    network = works(
        {"A": (0.1, rates["A"] | {"fed_by": ["North", "South"]}), "B": (0.006, rates["B"])},
        volume=200,
        factors=(0.7, 1.3),
        groups=[{"id": id, **rates[id], "members": ["A", "B"] * (id == "Flood")} for id in ("Flood", "North", "South")],
    )

    def inflow(down):
        has_a = "A" not in down and not {"North", "South"} <= down
        return 0.0 if "Flood" in down else 360 * has_a + 21.6 * ("B" not in down)

    drawn = drawn_hours_a_year(failures, inflow, 200, (25.2, 46.8), years=10000, seed=1)
    bounds = hours_a_year(network, elements=list(failures), order=3)
    assert bounds.low == pytest.approx(drawn, rel=0.03)
    assert bounds.high - bounds.low < 0.01 * drawn
