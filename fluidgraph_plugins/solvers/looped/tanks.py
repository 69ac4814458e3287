"""The table of tanks. Each has a curve of head against volume, which for a cylinder is one straight piece."""

import math

import numpy as np

from fluidgraph_core import Network, Node
from fluidgraph_core.arrays import Floats
from fluidgraph_core.model import LEVEL_TOLERANCE
from fluidgraph_plugins.solvers.looped.kernels import records as r


def volume_at(tank: Node, level: float) -> float:
    if tank.volume_curve:
        levels, volumes = zip(*tank.volume_curve, strict=True)
        return float(np.interp(level, levels, volumes))
    return math.pi / 4 * (tank.diameter or 0.0) ** 2 * level


def levels_at(tank: Node, volumes: Floats) -> Floats:
    known_volumes, known_levels = zip(*_shape(tank), strict=True)
    levels: Floats = np.interp(volumes, known_volumes, known_levels).clip(tank.min_level or 0.0, tank.max_level)
    return levels


def _shape(tank: Node) -> list[tuple[float, float]]:
    """Points of volume and level between the limits, with rising volumes."""
    lowest, highest = tank.min_level or 0.0, tank.max_level or 0.0
    between = [level for level, _volume in tank.volume_curve or () if lowest < level < highest]
    points = {volume_at(tank, level): level for level in (highest, *reversed(between), lowest)}
    return sorted(points.items()) if len(points) > 1 else [(v + step, lowest + step) for v in points for step in (0, 1)]


def tanks_of(network: Network, tanks: list[int], points: list[tuple[float, float]]) -> r.Records:
    """`TANK` records with the network's own node numbers. Their curves are added to `points`."""
    rows = []
    for number in tanks:
        tank, first = network.nodes[number], len(points)
        lowest, highest = tank.min_level or 0.0, tank.max_level or 0.0
        points += [(volume, level + (tank.elevation or 0.0)) for volume, level in _shape(tank)]
        levels = (lowest, highest, lowest + LEVEL_TOLERANCE, highest - LEVEL_TOLERANCE)
        rows.append((*(volume_at(tank, level) for level in levels), number, first, len(points), tank.overflow))
    return np.array(rows, r.TANK)
