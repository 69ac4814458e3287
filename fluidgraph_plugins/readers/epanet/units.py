"""The units of an .inp file, as each version of EPANET reads them."""

import math

from attrs import frozen

from fluidgraph_core.units import GRAVITY, parse
from fluidgraph_plugins.readers.epanet.draft import tidy

VERSIONS = ("2.2", "2.3")
FOOT = 0.3048
WATER_VISCOSITY = 1.1e-5 * FOOT**2
PRESSURE_VALVES = ("prv", "psv", "pbv")
FRICTION_KEYS = {"H-W": "hazen_williams", "D-W": "roughness", "C-M": "manning"}

# EPANET's own rounded factors, without which heads would differ from its by millimetres.
CFS, _PSI_PER_FOOT = 0.028317, 0.4333
_US_PER_CFS = {"CFS": 1.0, "GPM": 448.831, "MGD": 0.64632, "IMGD": 0.5382, "AFD": 1.9837}
_SI_PER_CFS = {"LPS": 28.317, "LPM": 1699.0, "MLD": 2.4466, "CMH": 101.94, "CMD": 2446.6, "CMS": CFS, "SI": 28.317}
_PER_PSI = {"PSI": 1.0, "KPA": 6.895, "BAR": 0.068948}
_HEADS = {"METERS": 1.0, "METRES": 1.0, "FEET": FOOT}

FLOW_UNITS = [*_US_PER_CFS, *_SI_PER_CFS]
PRESSURE_UNITS = [*_PER_PSI, *_HEADS]

_FLOWS = {name: tidy(CFS / size) for name, size in (_US_PER_CFS | _SI_PER_CFS).items()}
_PASCALS = {name: FOOT / _PSI_PER_FOOT / size * 1000 * GRAVITY for name, size in _PER_PSI.items()}
EXACT_SIZES = {size: parse(f"1 {name}")[0] for name, size in (_FLOWS | _PASCALS).items() if name != "SI"}
"""What each of EPANET's rounded units is meant to be, by its size."""


@frozen
class Scales:
    """The SI size of each unit that the file uses."""

    flow: float
    length: float
    diameter: float
    pressure: float
    power: float
    emitter: float
    friction: float
    friction_key: str

    def of_setting(self, link_type: str | None) -> float:
        return self.pressure if link_type in PRESSURE_VALVES else self.flow if link_type == "fcv" else 1.0


def scales_of(
    flow_unit: str, pressure_unit: str, friction_key: str, gravity: float, emitter_exponent: float, version: str
) -> Scales:
    """`gravity` is the specific gravity, and `pressure_unit` is empty where the file names none."""
    us = flow_unit in _US_PER_CFS
    flow, length = _FLOWS[flow_unit], FOOT if us else 1.0
    pascals = dict(_PASCALS)
    usual = "PSI" if us else "METERS"
    if version == "2.2":  # it knows psi for US flows, and kPa or metres of water, not of the fluid, for metric ones
        pressure = of_emitters = pascals["PSI"] if us else pascals["KPA"] if pressure_unit == "KPA" else 1000 * GRAVITY
    else:
        pascals |= {name: metres * (1000 * gravity) * GRAVITY for name, metres in _HEADS.items()}
        pressure, of_emitters = pascals[pressure_unit or usual], pascals[usual]
    try:
        emitter = flow * of_emitters**-emitter_exponent
    except OverflowError:
        emitter = math.inf
    return Scales(
        flow=flow,
        length=length,
        diameter=0.0254 if us else 0.001,
        pressure=pressure,
        power=(745.7 if us else 1000.0) * gravity,  # EPANET's lift for a power does not depend on the density
        emitter=emitter,
        friction=length / 1000 if friction_key == "roughness" else 1.0,
        friction_key=friction_key,
    )
