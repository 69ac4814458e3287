"""Quantities as a sentence holds them. A report restates them in the reader's units."""

from fluidgraph_core.messages import Measure


def kilopascals(pressure: float) -> str:
    return Measure.of("pressure", pressure, f"{figure(pressure / 1e3, 2, trim=True)} kPa")


def litres_per_second(flow: float) -> str:
    return Measure.of("flow", flow, f"{figure(flow * 1e3, 3, trim=True)} L/s")


def metres(length: float) -> str:
    return Measure.of("length", length, f"{figure(length, 2, trim=True)} m")


def millimetres(diameter: float) -> str:
    return Measure.of("diameter", diameter, f"{figure(diameter * 1e3, 1, trim=True)} mm")


def metres_per_second(velocity: float) -> str:
    return Measure.of("velocity", velocity, f"{figure(velocity, 2, trim=True)} m/s")


def figure(value: float, decimals: int, trim: bool = False) -> str:
    """Round a number for people to read, but never so far that it passes for zero."""
    if 0 < abs(value) < 10.0 ** (trim - decimals):
        return f"{value:.2g}"
    text = f"{value + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if trim and decimals else text
