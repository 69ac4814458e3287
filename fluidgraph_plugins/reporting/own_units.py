"""The units in which a user wrote the input, and so expects the answer."""

from attrs import evolve

from fluidgraph_core import AnalysisResult, InputError, RenderOptions
from fluidgraph_plugins.reporting.display import PRESSURE_UNITS, US_UNITS, unit_named

# Where one of EPANET's is no display unit, the usual one of its system stands in.
_FLOWS = {
    "LPM": "L/min",
    "CMH": "m3/h",
    "CMD": "m3/d",
    "MLD": "m3/d",
    "GPM": "gpm",
    "MGD": "mgd",
    "CFS": "cfs",
    "IMGD": "gpm",
    "AFD": "gpm",
}
_PRESSURES = {"PSI": "psi", "KPA": "kPa", "BAR": "bar", "METERS": "m", "METRES": "m", "FEET": "ft"}


def in_own_units(options: RenderOptions, analysis: AnalysisResult) -> RenderOptions:
    """Where the options name none: the unit of the pass mark as it was typed, or else those of an .inp file."""
    origin = analysis.origin
    stated = {words[0]: words[-1] for row in origin.epanet_options if len(words := row.upper().split()) == 2}
    pressure, flow = "kPa", _FLOWS.get(stated.get("UNITS", ""), "L/s")
    if "UNITS" in stated or (origin.imported or origin.file or "").lower().endswith(".inp"):  # LPS is not kept
        pressure = _PRESSURES.get(stated.get("PRESSURE", ""), "psi" if flow in US_UNITS else "m")
    pressure = options.pressure_unit or _unit_of(origin.pass_mark or "") or pressure
    return evolve(options, pressure_unit=pressure, flow_unit=options.flow_unit or flow)


def _unit_of(mark: str) -> str | None:
    try:
        return unit_named(mark.lstrip("+-0123456789.,eE \u00a0").strip(), PRESSURE_UNITS)
    except InputError:
        return None
