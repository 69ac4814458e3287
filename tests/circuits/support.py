"""Closed circuits as plain tables."""

import random

from fluidgraph_core import load_data

WEIGHT = 1000 * 9.80665
CURVE = [[0.0, 30.0], [0.01, 25.0], [0.02, 10.0]]
"""30 m less 50,000 Q²."""


def link(id, start, end, **keys):
    return {"id": id, "from": start, "to": end, **keys}


def valve(id, start, end, resistance=1e8, **keys):
    return link(id, start, end, resistance=resistance, **keys)


def pipe(id, start, end, resistance=1e8, **keys):
    return link(id, start, end, resistance=resistance, diameter=0.1, **keys)


def pump(id, start="In", end="Out", **keys):
    return link(id, start, end, **{"curve": CURVE} | keys)


def standby(id, *duties, start="In", end="Out"):
    return pump(id, start, end, state="closed", standby_for=list(duties))


def coil(id, start, end, **keys):
    return link(id, start, end, **{"required_flow": 0.005, "min_flow": 0.004, "design_drop": 1.5e5} | keys)


def vessel(id="Vessel", pressure=1.5e5, **keys):
    return {"id": id, "type": "expansion_vessel", "pressure": pressure, **keys}


def tables(nodes=(), **rows):
    """Every end of a link that is not among `nodes` is a junction."""
    ends = [row[end] for table in rows.values() for row in table if "from" in row for end in ("from", "to")]
    junctions = [name for name in dict.fromkeys(ends) if name not in {node["id"] for node in nodes}]
    listed = [*nodes, *({"id": name, "type": "junction"} for name in junctions)]
    return {"fluid": {"density": 1000.0}, "nodes": listed, **rows}


def circuit(pumps=None, nodes=None, valves=(), **rows):
    """Pumps from In to Out, and two coils from S to R, each between valves."""
    branches = [valve(f"{side}V{n}", *ends) for n in "12" for side, ends in _branch(n).items()]
    return load_data(
        tables(
            [vessel()] if nodes is None else nodes,
            inline_pumps=pumps or [pump("P1")],
            pipes=[pipe("Expansion", "Vessel", "In"), pipe("Supply", "Out", "S"), pipe("Return", "R", "In")],
            valves=[*branches, *valves],
            exchangers=[coil(f"C{n}", f"s{n}", f"r{n}") for n in "12"],
            **rows,
        )
    )


def _branch(n):
    return {"S": ("S", f"s{n}"), "R": (f"r{n}", "R")}


def random_circuit(seed, extras=True):
    """A ladder or a ring of coils. `extras` adds what EPANET cannot mimic: standbys, make-up, taps and controls."""
    draw = random.Random(seed)
    count, duties = draw.randint(2, 4), [f"P{n}" for n in range(draw.randint(1, 2))]
    nodes, pipes, valves, pumps, coils, controls = [vessel()], [], [], [], [], []

    def loss(around):
        return around * 10 ** draw.uniform(-0.5, 0.5)

    def maybe(chance=0.3):
        return extras and draw.random() < chance

    for name in [*duties, *(name for name in ("Spare", "Spare2") if maybe(0.6))]:
        covers = draw.sample(duties, draw.randint(1, len(duties)))
        ends = {"start": "R0", "end": f"{name}o"}
        pumps.append(pump(name, **ends) if name in duties else standby(name, *covers, **ends))
        valves.append(valve(f"{name}V", f"{name}o", "S0", loss(1e8)))
    for n in range(1, count + 1):
        pipes += [pipe(f"Sp{n}", f"S{n - 1}", f"S{n}", loss(5e7)), pipe(f"Rp{n}", f"R{n}", f"R{n - 1}", loss(5e7))]
        coils.append(coil(f"C{n}", f"S{n}", f"r{n}", design_drop=loss(8e4), min_flow=draw.uniform(0.001, 0.004)))
        valves.append(valve(f"B{n}", f"r{n}", f"R{n}", loss(1e9), **({"type": "check"} if maybe(0.15) else {})))
    if draw.random() < 0.6:
        pipes += [pipe("Sring", "S0", f"S{count}", loss(5e7)), pipe("Rring", f"R{count}", "R0", loss(5e7))]
    if draw.random() < 0.3:
        valves.append(valve("Bypass", f"S{count}", f"R{count}", loss(3e10)))
    pipes.append(pipe("Expansion", "Vessel", draw.choice(["R0", "R1", "S1"])))
    if maybe():
        nodes.append(vessel("Vessel2", draw.uniform(1e5, 2e5)))
        pipes.append(pipe("Expansion2", "Vessel2", f"R{count}"))
    if maybe():
        nodes.append({"id": "Mains", "type": "pump", "pressure": draw.uniform(1e5, 3e5)})
        valves.append(valve("MakeUp", "Mains", "R0", type="check"))
    if maybe(0.2):
        nodes.append({"id": "Tap", "type": "load", "required_flow": 1e-4, "min_flow": 1e-4, "min_pressure": 5e4})
        pipes.append(pipe("TapPipe", "S1", "Tap"))
    if maybe(0.2):
        pumps.append(pump("Lag", "R0", "S0", state="closed"))
        controls.append({"link": "Lag", "state": "open", "node": "S0", "pressure_below": draw.uniform(2e5, 4e5)})
    return tables(nodes, pipes=pipes, valves=valves, inline_pumps=pumps, exchangers=coils, controls=controls)


def by_id(rows):
    return {getattr(row, row.__match_args__[0]): row for row in rows}


def statuses(result):
    return {load.load_id: load.status for load in result.loads}
