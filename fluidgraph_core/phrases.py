"""Pieces of sentences that several messages share."""

from collections.abc import Iterable, Sequence

from fluidgraph_core.language import _
from fluidgraph_core.messages import Measure, Template


def listing(names: Sequence[str], most: int = 10) -> str:
    """Join names, counting those past the first few."""
    shown = Template(_(", ").join(["{}"] * min(len(names), most))).format(*names[:most])
    if len(names) <= most:
        return shown
    return _("{names} and {count} more").format(names=shown, count=len(names) - most)


def sentences(parts: Iterable[str | None]) -> str:
    """Join sentences into a paragraph. Those that end in a full-width stop need no space after them."""
    said = [part for part in parts if part]
    return Template("".join("{}" if part.endswith("。") else "{} " for part in said).rstrip()).format(*said)


def kilopascals(pressure: float) -> str:
    return Measure.of("pressure", pressure, f"{figure(pressure / 1e3, 2, trim=True)} kPa")


def litres_per_second(flow: float) -> str:
    return Measure.of("flow", flow, f"{figure(flow * 1e3, 3, trim=True)} L/s")


def metres(length: float) -> str:
    return Measure.of("length", length, f"{figure(length, 2, trim=True)} m")


def figure(value: float, decimals: int, trim: bool = False) -> str:
    """Round a number for people to read, but never so far that it passes for zero."""
    if 0 < abs(value) < 10.0 ** (trim - decimals):
        return f"{value:.2g}"
    text = f"{value + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if trim and decimals else text
