import random
from pathlib import Path

from click.testing import CliRunner

from fluidgraph_core import load, load_text
from fluidgraph_plugins.cli.main import main

CASES = Path(__file__).parent / "cases"
HOUR = 3600
TOWER = CASES / "power_pump_restarts.inp"
"""A tank of 300 m³ feeds C with 10 L/s. The pump U, off at first, starts when it has fallen by 100 m³."""


def case(name, **options):
    return load(CASES / f"{name}.inp", **options)


def tower(**options):
    return load(TOWER, min_pressure="20 m", **options)


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def random_town(seed, junctions=7):
    """Loops fed by a pump and two tanks, with a daily pattern, a control and a rule."""
    draw = random.Random(seed)
    ids = [f"J{n}" for n in range(junctions)]
    ends = [(ids[draw.randrange(n)], ids[n]) for n in range(1, junctions)] + [draw.sample(ids, 2) for _ in range(2)]
    ends += [(draw.choice(ids), "T1"), (draw.choice(ids), "T2")]
    sections = {
        "JUNCTIONS": [f"{id} {draw.uniform(0, 18):.1f} {draw.uniform(0.5, 3):.2f} D" for id in ids],
        "RESERVOIRS": ["R 0"],
        "TANKS": [f"T{n} 40 {draw.uniform(2, 4):.1f} 0 6 {draw.uniform(6, 11):.1f} 0" for n in (1, 2)],
        "PIPES": [
            f"P{n} {a} {b} {draw.randrange(200, 900)} {draw.choice([100, 150])} 120" for n, (a, b) in enumerate(ends)
        ],
        "PUMPS": ["U R J0 HEAD H"],
        "CURVES": ["H 25 55"],
        "PATTERNS": ["D 0.6 0.8 1.5 1.1 1.3 0.7"],
        "CONTROLS": ["LINK U OPEN IF NODE T1 BELOW 2.5"],
        "RULES": [
            "RULE full",
            "IF TANK T1 LEVEL ABOVE 5",
            "OR TANK T2 LEVEL ABOVE 5.8",
            "THEN PUMP U STATUS IS CLOSED",
        ],
        "TIMES": ["PATTERN TIMESTEP 4:00"],
        "OPTIONS": ["UNITS LPS"],
    }
    text = "".join(f"[{name}]\n" + "\n".join(lines) + "\n" for name, lines in sections.items())
    return load_text(text, "inp", min_pressure="20 m")
