"""Pieces of sentences that several messages share."""

from collections.abc import Sequence

from fluidgraph_core.language import _


def listing(names: Sequence[str], most: int = 10) -> str:
    """Join names, counting those past the first few."""
    shown = _(", ").join(names[:most])
    if len(names) <= most:
        return shown
    return _("{names} and {count} more").format(names=shown, count=len(names) - most)


def kilopascals(pressure: float) -> str:
    return f"{_trimmed(pressure / 1e3, 2)} kPa"


def litres_per_second(flow: float) -> str:
    return f"{_trimmed(flow * 1e3, 3)} L/s"


def _trimmed(value: float, decimals: int) -> str:
    if 0 < abs(value) < 10.0 ** (1 - decimals):  # rounding would pass it off as zero
        return f"{value:.2g}"
    return f"{value + 0.0:.{decimals}f}".rstrip("0").rstrip(".")
