"""Where links and nodes lie, as well-known binary."""

import struct
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from fluidgraph_core import AnalysisResult, InputError, Node, NodeResult
from fluidgraph_core.arrays import Floats
from fluidgraph_core.language import _

WGS_84 = "EPSG:4326"
_FROM_THE_NODE = 0.1
"""The share of its link at which a valve is drawn. A register says only which node it is next to."""
_POINT, _LINE = struct.pack("<BI", 1, 1), struct.pack("<BI", 1, 2)


def require_coordinates(nodes: Iterable[Node | NodeResult]) -> None:
    if all(node.x is None or node.y is None for node in nodes):
        message = _("The network has no coordinates, so it cannot be written as a map layer.")
        advice = _("Give its nodes an x and a y, or write .xlsx or .csv and join that to your own layer on id.")
        raise InputError.of("no_coordinates", message, advice)


def system_named(name: str) -> Any:
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    try:
        system = CRS.from_user_input(name)
    except CRSError:
        system = None
    # PROJ also looks a word up among its names, and would take "UTM" for some zone or other.
    if system is None or not (system.is_projected or system.is_geographic) or not any(map(name.count, ":[=")):
        message = _("'{name}' is not a coordinate system.").format(name=name)
        raise InputError.of("unknown_crs", message, _("Give its code, as in --crs EPSG:27700."))
    return system


def _degrees(points: Floats, name: str) -> Floats:
    """Points in the named system, as longitudes and latitudes."""
    from pyproj import Transformer

    moved = np.column_stack(Transformer.from_crs(system_named(name), WGS_84, always_xy=True).transform(*points.T))
    if not (np.abs(moved) <= (180, 90)).all():
        message = _("The network's coordinates lie outside the system '{name}'.").format(name=name)
        raise InputError.of("wrong_crs", message, _("Give --crs the system in which they are written."))
    return moved


def shapes(analysis: AnalysisResult, kind: str, crs: str | None, in_degrees: bool) -> list[bytes | None]:
    """The shape of each link, or of each node; None where a node has no coordinates."""
    places = {node.node_id: (node.x, node.y) for node in analysis.nodes if node.x is not None and node.y is not None}
    if kind == "link":
        ends = ((places.get(link.start), link.vertices, places.get(link.end)) for link in analysis.links)
        routes = [[start, *vertices, end] if start and end else [] for start, vertices, end in ends]
    else:
        routes = [[places[node.node_id]] if node.node_id in places else [] for node in analysis.nodes]
    return _packed(routes, crs, in_degrees)


def valve_shapes(
    analysis: AnalysisResult, seats: Iterable[tuple[str, str]], crs: str | None, in_degrees: bool
) -> list[bytes | None]:
    """For each link and node: a point a little way along the link from that node, or with no node half way."""
    places = {node.node_id: (node.x, node.y) for node in analysis.nodes if node.x is not None and node.y is not None}
    links, routes = {link.link_id: link for link in analysis.links}, list[list[Any]]()
    for name, node in seats:
        link = links[name]
        if link.start in places and link.end in places:
            route = np.array([places[link.start], *link.vertices, places[link.end]])
            along = np.append(0.0, np.hypot(*np.diff(route, axis=0).T).cumsum())
            share = _FROM_THE_NODE if node == link.start else 1 - _FROM_THE_NODE if node == link.end else 0.5
            routes.append([[np.interp(share * along[-1], along, axis) for axis in route.T]])
        else:
            routes.append([])
    return _packed(routes, crs, in_degrees)


def _packed(routes: list[list[Any]], crs: str | None, in_degrees: bool) -> list[bytes | None]:
    points = np.array([point for route in routes for point in route], float).reshape(-1, 2)
    if crs:
        on_earth = _degrees(points, crs)  # which refuses a system that cannot be theirs
        points = on_earth if in_degrees else points
    packed, starts = points.astype("<f8").tobytes(), accumulate(map(len, routes), initial=0)
    return [_shape(last - first, packed[16 * first : 16 * last]) for first, last in pairwise(starts)]


def _shape(count: int, points: bytes) -> bytes | None:
    return None if not count else _POINT + points if count == 1 else _LINE + struct.pack("<I", count) + points
