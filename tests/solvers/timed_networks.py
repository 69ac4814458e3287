"""Seeded random towns with tanks, patterns, controls and rules, as .inp text."""

import random

from tests.solvers.networks import random_inp


def random_day(seed, devices=0.0, small_tanks=False, pressure_driven=False):
    """A pump fills one to three tanks. Unless they are `small_tanks`, none reaches a limit in normal running."""
    rng = random.Random(seed)
    size = rng.randint(8, 24)
    text = random_inp(seed, devices, size, pressure_driven)
    lines = [line for line in text.splitlines() if not line.startswith(("T ", "riser ", "feed ", "R "))]
    roughness = next(line for line in lines if line.startswith("L") and len(line.split()) >= 7).split()[5]
    demand = sum(float(line.split()[2]) for line in lines[1 : size + 1])
    rows = ["[RESERVOIRS]", "R 20 tide", "[PUMPS]", "Lift R J0 HEAD lift", "Boost R J0 HEAD boost"]
    rows += ["[CURVES]", f"lift {1.3 * demand:.2f} 48", f"boost {0.5 * demand:.2f} 50", "[STATUS]", "Boost CLOSED"]
    rows += ["[CURVES]", "cone 0 0", f"cone 3 {10 * demand:.1f}", f"cone 9 {300 * demand:.1f}"]
    for tank in range(rng.randint(1, 3)):
        bore = (rng.uniform(0.7, 2) if small_tanks else rng.uniform(4, 6)) * demand**0.5
        shape = "cone" if rng.random() < 0.2 else "*"
        overflow = "YES" if rng.random() < 0.2 else "NO"
        rows += ["[TANKS]", f"T{tank} {rng.uniform(59, 61):.2f} 4.5 0.5 9 {bore:.2f} 0 {shape} {overflow}", "[PIPES]"]
        for riser in range(rng.randint(1, 3) if small_tanks else 1):
            rows.append(
                f"riser{tank}{riser} T{tank} J{rng.randrange(size)} {rng.uniform(200, 900):.0f} 150 {roughness}"
            )
    factors = " ".join(f"{rng.uniform(0.3, 1.7):.2f}" for _ in range(rng.choice([6, 12, 24])))
    rows += ["[PATTERNS]", f"1 {factors}", "tide 1 1.02 1.05 0.97", "[CONTROLS]"]
    rows += [f"LINK Lift CLOSED IF NODE T0 ABOVE {rng.uniform(4.7, 5.2):.2f}", "LINK Lift OPEN IF NODE T0 BELOW 4.2"]
    rows += [f"LINK Lift {rng.uniform(0.95, 1.1):.2f} AT CLOCKTIME {rng.randint(1, 11)}:30 PM", "[RULES]"]
    premises = [
        f"TANK T0 LEVEL < {rng.uniform(4.2, 4.8):.2f}",
        f"SYSTEM CLOCKTIME >= {rng.randint(1, 11)} PM",
        f"SYSTEM TIME < {rng.randint(2, 20)}",
        f"SYSTEM DEMAND > {demand:.2f}",
        f"PUMP Lift STATUS IS {rng.choice(['OPEN', 'CLOSED'])}",
        f"LINK riser00 FLOW > {0.2 * demand:.2f}",
        f"TANK T0 DRAINTIME < {rng.randint(20, 200)}",
    ]
    for rule in range(2):
        first, second = rng.sample(premises, 2)
        rows += [f"RULE {rule}", f"IF {first}", f"{rng.choice(['AND', 'OR'])} {second}"]
        rows += [f"THEN PUMP Boost {['STATUS IS OPEN', 'SETTING IS 1.05'][rule]}", "ELSE PUMP Boost STATUS IS CLOSED"]
        rows.append(f"PRIORITY {rng.randint(0, 2)}")
    rows += ["[TIMES]", "DURATION 24", f"HYDRAULIC TIMESTEP 0:{rng.choice([20, 30, 60])}", "START CLOCKTIME 3 AM"]
    return "\n".join([*lines, *rows, ""])
