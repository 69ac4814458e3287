"""Small networks, and answers about them worked out one analysis at a time."""

import random
from itertools import combinations

from fluidgraph_core import analyze, load_data

FAILING = ("LOW_FLOW", "LOW_PRESSURE", "UNREACHABLE")


def pump(id, pressure=400e3, **keys):
    return {"id": id, "type": "pump", "pressure": pressure, **keys}


def junction(id, **keys):
    return {"id": id, "type": "junction", **keys}


def load_node(id, flow=0.002, min_pressure=100e3, **keys):
    return {"id": id, "type": "load", "required_flow": flow, "min_flow": flow / 2, "min_pressure": min_pressure, **keys}


def pipe(id, start, end, resistance=1e9, **keys):
    return {"id": id, "from": start, "to": end, "resistance": resistance, "diameter": 0.1, **keys}


def valve(id, start, end, resistance=1e8, **keys):
    return {"id": id, "from": start, "to": end, "resistance": resistance, **keys}


def network_of(nodes, pipes=(), valves=(), at=None, **tables):
    return load_data({"nodes": list(nodes), "pipes": list(pipes), "valves": list(valves), **tables}, at=at)


def rates(down):
    """The keys of an element that is down with this probability."""
    return {"failure_rate": down / (1 - down) / 1e5, "repair_time": 1e5}


def bridge(**keys):
    ends = {"a": "SU", "b": "SV", "c": "UV", "d": "UT", "e": "VT"}
    nodes = [pump("S"), junction("U"), junction("V"), load_node("T")]
    return network_of(nodes, [pipe(id, *pair, **keys) for id, pair in ends.items()])


def shedding(**keys):
    """Losing A starves Near, unless Feed is lost as well and takes the large load with it."""
    return network_of(
        [pump("P"), load_node("Near", 0.001, 300e3), load_node("Large", 0.009)],
        [
            pipe("A", "P", "Near", 2e9, **keys),
            pipe("B", "P", "Near", 2e9, **keys),
            pipe("Feed", "Near", "Large", **keys),
        ],
    )


def towered(at=0, **keys):
    """A pump fills a tower of 100 m³ while the town draws 2 L/s."""
    tower = {"id": "Tower", "type": "tank", "elevation": 30.0, "level": 4.0, "min_level": 0.0, "max_level": 6.0}
    return network_of(
        [
            pump("P", elevation=0.0),
            load_node("Town", elevation=0.0),
            tower | {"diameter": (100 / 3.141592653589793) ** 0.5},
        ],
        [pipe("Main", "P", "Town", **keys), pipe("Riser", "Town", "Tower", **keys)],
        at=at,
        fluid={"density": 1000.0},
    )


def random_network(seed, loads=4, chords=2):
    """Looped, with marks tight enough that failures both starve loads and relieve them. Most elements have rates."""
    draw = random.Random(seed)

    def maybe_rates():
        return rates(draw.uniform(0.01, 0.3)) if draw.random() < 0.8 else {}

    nodes = [pump("P", **rates(0.05))]
    nodes += [load_node(f"L{n}", draw.uniform(0.001, 0.004), draw.uniform(200e3, 370e3)) for n in range(loads)]
    pairs = [(draw.randrange(n), n) for n in range(1, len(nodes))]
    pairs += [draw.sample(range(len(nodes)), 2) for _ in range(chords)]
    pipes = [
        pipe(f"p{n}", nodes[a]["id"], nodes[b]["id"], draw.uniform(5e8, 4e9), **maybe_rates())
        for n, (a, b) in enumerate(pairs)
    ]
    return network_of(nodes, pipes)


def statuses(network, fail=(), scenario=None):
    return {load.load_id: load.status for load in analyze(network, scenario, fail=fail).loads}


def subsets(ids, most=None):
    return [frozenset(some) for size in range(len(ids) + 1)[: most and most + 1] for some in combinations(ids, size)]


def every_state(network):
    """Each load's status under each set of failures."""
    ids = [element.id for element in network.elements if element.type in ("pipe", "pump")]
    return {failed: statuses(network, failed) for failed in subsets(ids)}
