"""Seeded networks of any size. Nodes are N0, N1… with the source at N0; links are P0, P1…"""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Literal

from attrs import frozen

EXAMPLES = Path(__file__).parent.parent / "examples"
MIN_PRESSURE = "140 kPa"

_SEED = 2718
_TOTAL_FLOW = 0.2
"""In m³/s, whatever the size, so that pressures stay plausible."""
_VALVE_EVERY = 10


@frozen
class Generated:
    shape: Literal["tree", "chain", "grid"]
    nodes: int
    format: Literal["toml", "inp"] = "toml"
    """TOML has `resistance` links, which the tree solver takes; .inp has Hazen-Williams pipes and elevations."""
    variant: Literal["fixed", "pressure-driven", "daily", "all-wrong"] = "fixed"
    """`pressure-driven` is for .inp, as is `daily`, which adds a day's pattern and a tank at the far end.
    `all-wrong` is for TOML, and puts a mistake in every element."""

    @property
    def file_name(self) -> str:
        return f"{self.shape}-{self.nodes}-{self.variant}.{self.format}"

    def lines(self) -> Iterator[str]:
        return self._toml(Random(_SEED)) if self.format == "toml" else self._inp(Random(_SEED))

    @property
    def _width(self) -> int:
        return math.isqrt(self.nodes)

    def _links(self, random: Random) -> Iterator[tuple[int, int]]:
        for node in range(1, self.nodes):
            if self.shape == "grid":
                if node % self._width:
                    yield node - 1, node
                if node >= self._width:
                    yield node - self._width, node
            else:
                yield (node - 1 if self.shape == "chain" else random.randrange(node // 2, node)), node

    def _flow(self, random: Random) -> float:
        return random.uniform(0.5, 1.5) * _TOTAL_FLOW / self.nodes

    def _toml(self, random: Random) -> Iterator[str]:
        is_wrong = self.variant == "all-wrong"
        flow_key, stray = ("requird_flow", "x") if is_wrong else ("required_flow", "")
        resistance = 1e6 / self.nodes if self.shape == "chain" else 1e6
        yield '[[nodes]]\nid = "N0"\ntype = "pump"\npressure = 600000.0\n'
        for node in range(1, self.nodes):
            flow = self._flow(random)
            yield f'[[nodes]]\nid = "N{node}"\ntype = "load"\n{flow_key} = {flow:.4g}'
            yield f"min_flow = {flow / 2:.4g}\nmin_pressure = 140000.0\n"
        for link, (start, end) in enumerate(self._links(random)):
            table = "pipes" if (link + 1) % _VALVE_EVERY else "valves"
            yield f'[[{table}]]\nid = "P{link}"\nfrom = "N{start}"\nto = "N{end}{stray}"'
            yield f"resistance = {random.uniform(0.5, 1.5) * resistance:.1f}\ndiameter = 0.3\n"

    def _inp(self, random: Random) -> Iterator[str]:
        yield "[OPTIONS]\nUnits LPS\nHeadloss H-W"
        if self.variant == "pressure-driven":  # the higher nodes then draw less than they ask for
            yield "Demand Model PDA\nMinimum Pressure 0\nRequired Pressure 40"
        if self.variant == "daily":
            factors = " ".join(f"{1 - 0.5 * math.cos(hour * math.pi / 12):.2f}" for hour in range(24))
            yield f"Pattern day\n[PATTERNS]\nday {factors}\n[TIMES]\nDuration 24\n[TANKS]\nT 50 5 0 12 30 0"
        yield "[RESERVOIRS]\nN0 60\n[JUNCTIONS]"
        for node in range(1, self.nodes):
            yield f"N{node} {random.uniform(0, 25):.1f} {self._flow(random) * 1000:.4g}"
        pipes, valves = ["[PIPES]"], ["[VALVES]"]
        for link, (start, end) in enumerate(self._links(random)):
            bore = 400 if start < 20 or start % self._width == 0 else random.choice((150, 200, 250, 300))
            if (link + 1) % _VALVE_EVERY:
                pipes.append(f"P{link} N{start} N{end} {random.uniform(40, 160):.0f} {bore} {random.randint(90, 140)}")
            else:
                valves.append(f"P{link} N{start} N{end} {bore} TCV 2")
        if self.variant == "daily":
            pipes.append(f"Riser N{self.nodes - 1} T 100 200 120")
        yield from (*pipes, *valves, "[COORDINATES]")
        for node in range(self.nodes):
            yield f"N{node} {node % self._width * 100} {node // self._width * 100}"
