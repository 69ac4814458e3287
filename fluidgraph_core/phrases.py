"""Pieces of sentences that several messages share."""

from collections.abc import Iterable, Sequence

from fluidgraph_core.language import _


def listing(names: Sequence[str], most: int = 10) -> str:
    """Join names, counting those past the first few."""
    shown = _(", ").join(names[:most])
    if len(names) <= most:
        return shown
    return _("{names} and {count} more").format(names=shown, count=len(names) - most)


def sentences(parts: Iterable[str | None]) -> str:
    """Join sentences into a paragraph. Those that end in a full-width stop need no space after them."""
    return " ".join(filter(None, parts)).replace("。 ", "。")


def kilopascals(pressure: float) -> str:
    return f"{figure(pressure / 1e3, 2, trim=True)} kPa"


def litres_per_second(flow: float) -> str:
    return f"{figure(flow * 1e3, 3, trim=True)} L/s"


def figure(value: float, decimals: int, trim: bool = False) -> str:
    """Round a number for people to read, but never so far that it passes for zero."""
    if 0 < abs(value) < 10.0 ** (trim - decimals):
        return f"{value:.2g}"
    text = f"{value + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if trim and decimals else text
