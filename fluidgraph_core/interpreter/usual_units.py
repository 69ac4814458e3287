"""The units that messages and docs name."""

from fluidgraph_core.language import _
from fluidgraph_core.model.keys import Key
from fluidgraph_core.units import Dimension

UNITS = {
    Dimension.LENGTH: ("m", "mm", "km", "in", "ft"),
    Dimension.AREA: ("m²", "mm²"),
    Dimension.VOLUME: ("m³", "L"),
    Dimension.TIME: ("s", "min", "h", "d"),
    Dimension.RATE: ("/s", "/year"),
    Dimension.VELOCITY: ("m/s", "ft/s"),
    Dimension.FLOW: ("m³/s", "L/s", "m³/h", "gpm"),
    Dimension.PRESSURE: ("Pa", "kPa", "bar", "psi"),
    Dimension.POWER: ("W", "kW", "hp"),
    Dimension.DENSITY: ("kg/m³", "kg/L"),
    Dimension.VISCOSITY: ("Pa·s", "cP"),
    Dimension.RESISTANCE: ("Pa·s²/m⁶", "kPa/(L/s)²"),
}
"""The units that messages and docs name: first that of a bare number, then some common ones."""


def unit_advice(key: Key | None) -> str:
    if key and key.name == "emitter":
        return _("Write a flow over a pressure to the power of emitter_exponent, as in 170 gpm/psi^0.5.")
    if key is None or key.dimension not in UNITS:
        return _("Write a bare number.")
    first, *others = UNITS[key.dimension]
    advice = _("A bare number is in {unit}. For another unit, such as {units}, write number and unit in quotes.")
    return advice.format(unit=first, units=_(", ").join(others))
