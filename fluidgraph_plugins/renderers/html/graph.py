"""The shape of a network on the map. Its elements are numbered links first, as in the core, then nodes, then valves."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_plugins.renderers.html.auto_layout import Points
from fluidgraph_plugins.renderers.html.placement import placed
from fluidgraph_plugins.reporting.maps import Map, ValveSite
from fluidgraph_plugins.reporting.terminal import printable

_GRID = 10**7
"""Positions are whole numbers up to this: a centimetre on a map of 100 km."""
_GLYPHS = {"pipe": "", "inline_pump": "inline_pump", "exchanger": "exchanger"}
_TO_SCALE = {"least_pipes": 5, "share": 0.75, "tolerance": 0.1}
"""A drawing is to scale if that share of its pipes have the same length for each unit drawn, within the tolerance."""


@frozen(slots=False)
class Graph:
    link_ids: list[str]
    node_ids: list[str]
    ends: list[tuple[int, int]]
    vertices: list[Sequence[tuple[float, float]]]
    glyphs: list[str]
    coordinates: list[tuple[float | None, float | None]]
    sources: set[int]
    lengths: list[float | None]
    valves: dict[ValveSite, int]
    """The element number of each isolation valve that is not itself a link."""

    @classmethod
    def of(cls, map_: Map) -> "Graph":
        nodes, links = map_.analysis.nodes, map_.analysis.links
        numbers = {node.node_id: number for number, node in enumerate(nodes)}
        valves = dict.fromkeys(valve for valve in _valves_of(map_) if valve.node is not None)
        return cls(
            [link.link_id for link in links],
            [node.node_id for node in nodes],
            [(numbers[link.start], numbers[link.end]) for link in links],
            [link.vertices for link in links],
            [link.role or _GLYPHS.get(link.type, "valve") for link in links],
            [(node.x, node.y) for node in nodes],
            {number for number, node in enumerate(nodes) if node.type in SOURCE_TYPES},
            [link.length if link.type == "pipe" else None for link in links],
            {valve: element for element, valve in enumerate(valves, len(links) + len(nodes))},
        )

    @cached_property
    def link_elements(self) -> dict[str, int]:
        return {id: element for element, id in enumerate(self.link_ids)}

    @cached_property
    def node_elements(self) -> dict[str, int]:
        return {id: element for element, id in enumerate(self.node_ids, len(self.link_ids))}

    @cached_property
    def load_elements(self) -> dict[str, int]:
        """A load is a node or an exchanger."""
        exchangers = {id: link for id, link in self.link_elements.items() if self.glyphs[link] == "exchanger"}
        return self.node_elements | exchangers

    @cached_property
    def referenced(self) -> dict[str, int]:
        """By id, bare or with the prefix that tells a link from a node, or that says a valve is stuck open."""
        kinds = {"link": self.link_elements, "node": self.node_elements, "open": self.link_elements}
        prefixed = {f"{kind}:{id}": element for kind, elements in kinds.items() for id, element in elements.items()}
        return prefixed | self.node_elements | self.link_elements

    def valve_element(self, valve: ValveSite) -> int:
        return self.valves.get(valve, self.link_elements[valve.link])

    @cached_property
    def drawing(self) -> str:
        """The same for graphs in which all nodes stand in the same places."""
        automatic = any(x is None for x, _y in self.coordinates)
        return _digest(self.node_ids, self.coordinates, automatic and self.ends)

    @cached_property
    def key(self) -> str:
        return _digest(self.drawing, self.link_ids, self.ends, self.glyphs, self.lengths, list(self.valves))

    def to_dict(self) -> dict[str, Any]:
        given = _points(self.coordinates)
        if len(given) > 1 and len(set(self.coordinates)) == 1:  # a file may write 0, 0 for "not known"
            given[:] = np.nan
        points, unplaced = _placed(given.tobytes(), (*self.ends,), (*sorted(self.sources),)), np.isnan(given)
        # Vertices mean nothing beside an end that was placed automatically.
        bent = {n: some for n, some in enumerate(self.vertices) if some and not unplaced[list(self.ends[n])].any()}
        grid, step = _on_grid(np.concatenate([points, _points([vertex for some in bent.values() for vertex in some])]))
        (x, y), vertices = zip(*grid[: len(points)], strict=True), iter(grid[len(points) :])
        scale = None if unplaced.any() else self._metres_per_unit(points)
        return {
            "key": self.key,
            "drawing": self.drawing,
            "metres": scale and scale * step,
            "ids": list(map(printable, [*self.link_ids, *self.node_ids, *(valve.name for valve in self.valves)])),
            "ends": self.ends,
            "bends": {link: [next(vertices) for _vertex in some] for link, some in bent.items()},
            "glyphs": self.glyphs,
            "x": x,
            "y": y,
            "valves": [
                {"link": self.link_elements[valve.link], "node": self.node_elements[node] - len(self.link_ids)}
                for valve in self.valves
                if (node := valve.node) is not None
            ],
            "unplaced": int(unplaced.sum()),
        }

    def _metres_per_unit(self, points: Points) -> float | None:
        ratios, at = [], points.tolist()
        for (start, end), vertices, length in zip(self.ends, self.vertices, self.lengths, strict=True):
            corners = [at[start], *starmap(complex, vertices), at[end]]
            if length and (drawn := sum(abs(b - a) for a, b in pairwise(corners))):
                ratios.append(length / drawn)
        if len(ratios) < _TO_SCALE["least_pipes"]:
            return None
        usual = float(np.median(ratios))
        agreeing = np.abs(np.array(ratios) / usual - 1) < _TO_SCALE["tolerance"]
        return usual if agreeing.mean() >= _TO_SCALE["share"] else None


def _valves_of(map_: Map) -> Iterator[ValveSite]:
    cases = map_.cases or ()
    yield from (valve for case in cases for valve in case.valves)
    annotations = [*map_.annotations, *(each for case in cases for each in case.annotations)]
    yield from (each for annotation in annotations for each in annotation.elements if isinstance(each, ValveSite))


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="backslashreplace")).hexdigest()[:16]


@lru_cache(maxsize=2)
def _placed(given: bytes, ends: tuple[tuple[int, int], ...], sources: tuple[int, ...]) -> Points:
    """A layout takes seconds, and an app draws one network many times."""
    return placed(np.frombuffer(given, complex), ends, sources)


def _points(pairs: Sequence[tuple[float | None, float | None]]) -> Points:
    return np.asarray(np.array(pairs, float).reshape(-1, 2) @ (1, 1j))


def _on_grid(points: Points) -> tuple[list[list[int]], float]:
    """As x to the right and y downwards, with the size of one step."""
    offsets = np.column_stack([points.real - points.real.min(), points.imag.max() - points.imag])
    step = float(offsets.max() / _GRID or 1.0)
    return np.rint(offsets / step).astype(int).tolist(), step
