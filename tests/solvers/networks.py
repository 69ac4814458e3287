"""Seeded random networks: as .inp text with every kind of element, and as plain data."""

import random

VALVES = ("PRV", "PSV", "FCV", "TCV", "PBV", "GPV", "PCV")


def _graph(rng, size, loops):
    pairs = [(rng.randrange(max(0, node - 5), node), node) for node in range(1, size)]
    return pairs + [tuple(sorted(rng.sample(range(size), 2))) for _ in range(loops)]


def random_inp(seed, devices=0.15, size=None, pressure_driven=None):
    """Junctions J0…, a reservoir at J0 and perhaps a second source. `devices` is the share of special links."""
    rng = random.Random(seed)
    size = size or rng.randint(4, 30)
    formula = rng.choice(["H-W", "H-W", "D-W", "C-M"])
    roughness = {"H-W": (80, 140), "D-W": (0.01, 2), "C-M": (0.009, 0.016)}[formula]
    sections = {name: [] for name in ["JUNCTIONS", "RESERVOIRS", "TANKS", "PIPES", "PUMPS", "VALVES", "CURVES"]}
    sections |= {"EMITTERS": [], "LEAKAGE": [], "CONTROLS": []}
    sections["OPTIONS"] = ["UNITS LPS", f"HEADLOSS {formula}"]

    def pipe(name, start, end, status=""):
        dimensions = f"{rng.uniform(20, 900):.1f} {rng.choice([80, 100, 150, 250])} {rng.uniform(*roughness):.4f}"
        sections["PIPES"].append(f"{name} {start} {end} {dimensions} {rng.choice([0, 0, 3])} {status}")

    for node in range(size):
        demand = rng.choice([0, rng.uniform(0.05, 3), rng.uniform(0.05, 3)]) if node else 1
        sections["JUNCTIONS"].append(f"J{node} {rng.uniform(0, 30):.2f} {demand:.3f}")
        if rng.random() < devices / 3:
            sections["EMITTERS"].append(f"J{node} {rng.uniform(0.05, 0.4):.3f}")
    sections["RESERVOIRS"].append(f"R {rng.uniform(50, 80):.2f}")
    pipe("feed", "R", "J0")
    if rng.random() < 0.6:
        level = rng.choice([1, 3, 3, 3, 6]) if devices else 3
        sections["TANKS"].append(f"T {rng.uniform(40, 70):.2f} {level} 1 6 12 0")
        pipe("riser", "T", f"J{rng.randrange(size)}")

    taken = set()
    for k, (a, b) in enumerate(_graph(rng, size, rng.randint(0, size // 2))):
        name, ends = f"L{k}", f"J{a} J{b}"
        kind = rng.choice([*VALVES, "PRV", "CV", "CV", "CLOSED", "PUMP", "PUMP"]) if rng.random() < devices else ""
        if kind in VALVES and not {a, b} & taken:
            taken |= {a, b}
            low, high = {"PRV": (10, 50), "PSV": (10, 50), "FCV": (1, 15), "PBV": (1, 5)}.get(kind, (10, 90))
            setting = name if kind == "GPV" else f"{rng.uniform(low, high):.2f}"
            sections["VALVES"].append(
                f"{name} {ends} 100 {kind} {setting} {rng.choice([1, 5] if kind == 'PCV' else [0, 2])}"
            )
            sections["CURVES"] += [f"{name} 0 0", f"{name} 5 1", f"{name} 20 9"] * (kind == "GPV")
        elif kind == "PUMP":
            flow, head = rng.uniform(5, 30), rng.uniform(5, 30)
            shape = rng.choice(
                [[(1, 1)], [(0, 1.3), (1, 1), (1.6, 0.4)], [(0, 1.2), (0.5, 1.15), (1, 1), (2, 0.3)], []]
            )
            sections["CURVES"] += [f"{name} {flow * q:.3f} {head * h:.3f}" for q, h in shape]
            sections["PUMPS"].append(f"{name} {ends} " + (f"HEAD {name}" if shape else "POWER 1.5"))
        else:
            pipe(name, f"J{a}", f"J{b}", kind if kind in ("CV", "CLOSED") else "")
            if kind == "CLOSED" and rng.random() < 0.5:
                sections["CONTROLS"].append(f"LINK {name} OPEN IF NODE J{b} BELOW {rng.uniform(10, 50):.1f}")
            if rng.random() < devices / 5:
                sections["LEAKAGE"].append(f"{name} 2 0.02")
    if rng.random() < 0.3 if pressure_driven is None else pressure_driven:
        sections["OPTIONS"] += ["DEMAND MODEL PDA", "MINIMUM PRESSURE 2", f"REQUIRED PRESSURE {rng.uniform(5, 40):.1f}"]
    return "".join(f"[{name}]\n" + "".join(f"{row}\n" for row in rows) for name, rows in sections.items())


def random_plant(seed, loops=0, pumps=1, limited=False, size=None):
    """Tables of `resistance` links under pumps; a tree unless it has loops or a second pump."""
    rng = random.Random(seed)
    size = size or rng.randint(3, 25)
    nodes = [{"id": f"N{node}", "type": "junction"} for node in range(size)]
    for node in rng.sample(nodes, rng.randint(1, size)):
        flow = rng.uniform(2e-4, 2e-3)
        node |= {"type": "load", "required_flow": flow, "min_flow": 0.8 * flow, "min_pressure": rng.uniform(2e5, 3.9e5)}
    pairs = [(f"N{a}", f"N{b}")[:: rng.choice([1, -1])] for a, b in _graph(rng, size, loops)]
    valves = []
    for pump in range(pumps):
        nodes.append({"id": f"P{pump}", "type": "pump", "pressure": rng.uniform(4e5, 5e5)})
        if limited:
            nodes[-1]["supply_limit"] = rng.uniform(1e-3, 1e-2)
        kind = "check" if pumps > 1 and rng.random() < 0.5 else "valve"
        ends = {"from": f"P{pump}", "to": f"N{rng.randrange(size)}"}
        valves.append(
            {"id": f"V{pump}", "type": kind, **ends, "resistance": rng.choice([0, 2e8]) if pumps == 1 else 2e8}
        )
    pipes = [
        {"id": f"K{k}", "from": a, "to": b, "diameter": 0.05, "resistance": 10 ** rng.uniform(7, 9.5)}
        for k, (a, b) in enumerate(pairs)
    ]
    return {"nodes": nodes, "pipes": pipes, "valves": valves}
