"""The shape of a network on the map. Its elements are numbered links first, as in the core."""

from functools import cached_property
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core import AnalysisResult
from fluidgraph_core.model import SOURCE_TYPES
from fluidgraph_plugins.renderers.html.placement import placed
from fluidgraph_plugins.reporting.terminal import printable

_GRID = 10**7
"""Positions are whole numbers up to this: a centimetre on a map of 100 km."""
_GLYPHS = {"pipe": "", "inline_pump": "inline_pump"}


@frozen(slots=False)
class Graph:
    link_ids: list[str]
    node_ids: list[str]
    ends: list[tuple[int, int]]
    glyphs: list[str]
    coordinates: list[tuple[float | None, float | None]]
    sources: list[int]

    @classmethod
    def of(cls, result: AnalysisResult) -> "Graph":
        numbers = {node.node_id: number for number, node in enumerate(result.nodes)}
        return cls(
            [link.link_id for link in result.links],
            [node.node_id for node in result.nodes],
            [(numbers[link.start], numbers[link.end]) for link in result.links],
            [_GLYPHS.get(link.type, "valve") for link in result.links],
            [(node.x, node.y) for node in result.nodes],
            [number for number, node in enumerate(result.nodes) if node.type in SOURCE_TYPES],
        )

    @cached_property
    def link_elements(self) -> dict[str, int]:
        return {id: element for element, id in enumerate(self.link_ids)}

    @cached_property
    def node_elements(self) -> dict[str, int]:
        return {id: element for element, id in enumerate(self.node_ids, len(self.link_ids))}

    @cached_property
    def referenced(self) -> dict[str, int]:
        """By id, bare or with the prefix that tells a link from a node."""
        kinds = {"link": self.link_elements, "node": self.node_elements}
        prefixed = {f"{kind}:{id}": element for kind, elements in kinds.items() for id, element in elements.items()}
        return prefixed | self.node_elements | self.link_elements

    def to_dict(self) -> dict[str, Any]:
        given = np.array(self.coordinates, float) @ (1, 1j)
        if len(given) > 1 and len(set(self.coordinates)) == 1:  # a file may write 0, 0 for "not known"
            given[:] = np.nan
        points = placed(given, self.ends, self.sources)
        x, y = points.real - points.real.min(), points.imag.max() - points.imag
        step = max(x.max(), y.max()) / _GRID or 1.0
        return {
            "ids": list(map(printable, self.link_ids + self.node_ids)),
            "ends": self.ends,
            "glyphs": self.glyphs,
            "x": np.rint(x / step).astype(int).tolist(),
            "y": np.rint(y / step).astype(int).tolist(),
            "unplaced": int(np.isnan(given).sum()),
        }
