"""Names for the numpy columns that solvers and verdicts exchange. In a column of floats, NaN is null."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.uint8]


def floats(values: list[float] | list[float | None]) -> Floats:
    """With NaN for None, which this reads over twice as fast as `np.array`."""
    return np.fromiter(values, float, len(values))


def nullable(column: Floats) -> list[float | None]:
    """Plain numbers, with None for NaN and no negative zero."""
    return [None if value != value else value for value in (column + 0.0).tolist()]
