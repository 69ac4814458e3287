"""The shape of a network on the map. Its elements are numbered links first, as in the core, then nodes, then valves."""

from collections.abc import Sequence
from functools import cached_property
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


@frozen(slots=False)
class Graph:
    link_ids: list[str]
    node_ids: list[str]
    ends: list[tuple[int, int]]
    vertices: list[Sequence[tuple[float, float]]]
    glyphs: list[str]
    coordinates: list[tuple[float | None, float | None]]
    sources: set[int]
    valves: dict[ValveSite, int]
    """The element number of each isolation valve that is not itself a link."""

    @classmethod
    def of(cls, map_: Map) -> "Graph":
        nodes, links = map_.analysis.nodes, map_.analysis.links
        numbers = {node.node_id: number for number, node in enumerate(nodes)}
        valves = dict.fromkeys(valve for case in map_.cases or () for valve in case.valves if valve.node is not None)
        return cls(
            [link.link_id for link in links],
            [node.node_id for node in nodes],
            [(numbers[link.start], numbers[link.end]) for link in links],
            [link.vertices for link in links],
            [_GLYPHS.get(link.type, "valve") for link in links],
            [(node.x, node.y) for node in nodes],
            {number for number, node in enumerate(nodes) if node.type in SOURCE_TYPES},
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

    def to_dict(self) -> dict[str, Any]:
        given = _points(self.coordinates)
        if len(given) > 1 and len(set(self.coordinates)) == 1:  # a file may write 0, 0 for "not known"
            given[:] = np.nan
        points, unplaced = placed(given, self.ends, sorted(self.sources)), np.isnan(given)
        # Vertices mean nothing beside an end that was placed automatically.
        bent = {n: some for n, some in enumerate(self.vertices) if some and not unplaced[list(self.ends[n])].any()}
        grid = _on_grid(np.concatenate([points, _points([vertex for some in bent.values() for vertex in some])]))
        (x, y), vertices = zip(*grid[: len(points)], strict=True), iter(grid[len(points) :])
        return {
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


def _points(pairs: Sequence[tuple[float | None, float | None]]) -> Points:
    return np.asarray(np.array(pairs, float).reshape(-1, 2) @ (1, 1j))


def _on_grid(points: Points) -> list[list[int]]:
    """As x to the right and y downwards."""
    offsets = np.column_stack([points.real - points.real.min(), points.imag.max() - points.imag])
    return list(np.rint(offsets / (offsets.max() / _GRID or 1.0)).astype(int).tolist())
