"""Sets of loads, packed eight to a byte along an array's last axis."""

import numpy as np
from numpy.typing import NDArray

from fluidgraph_core.arrays import Flags, Ints

Bits = NDArray[np.uint8]


def pack(flags: Flags) -> Bits:
    return np.packbits(flags, axis=-1)


def members(sets: Bits) -> tuple[Ints, Ints]:
    """Every (row, load) of a `[row, byte]` table, in order. Only the bytes that hold something are unpacked."""
    flat = sets.ravel()
    occupied = np.flatnonzero(flat != 0)
    found = np.flatnonzero(np.unpackbits(flat[occupied]).view(bool))
    rows, loads = np.divmod(occupied[found >> 3] * 8 + (found & 7), max(1, 8 * sets.shape[1]))
    return rows, loads
