"""Tanks that hold next to nothing, whose level cannot be followed from second to second."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

_USUAL_SPEED = 1.0
"""m/s."""


def holds_next_to_nothing(
    levels: tuple[float, float], diameter: float, curve: Sequence[tuple[float, float]] | None, bores: Iterable[float]
) -> bool:
    """Whether, between its lowest and highest `levels`, it holds less than its widest link carries in a second."""
    if curve:
        depths, volumes = np.transpose(curve)
        least, most = np.interp(levels, depths, volumes).tolist()
    else:
        least, most = (math.pi / 4 * diameter**2 * level for level in levels)
    return bool(0 < most - least < math.pi / 4 * max(bores, default=0.0) ** 2 * _USUAL_SPEED)
