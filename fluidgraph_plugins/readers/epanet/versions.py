"""Whether a file's answer depends on the version of EPANET that it was made for."""

from fluidgraph_core import Source
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.plugins import refusal
from fluidgraph_core.units import figure
from fluidgraph_plugins.readers.epanet.draft import Draft
from fluidgraph_plugins.readers.epanet.options import Options
from fluidgraph_plugins.readers.epanet.sections import Sections
from fluidgraph_plugins.readers.epanet.units import PRESSURE_VALVES, VERSIONS


def chosen_version(source: Source) -> str | None:
    version = source.options.get("epanet_version")
    if version is None or str(version) in VERSIONS:
        return version and str(version)
    message = _("'{version}' is not a version of EPANET that FluidGraph reads.").format(version=version)
    raise refusal("invalid_choice", None, message, _("Choose one of: {names}.").format(names=listing(VERSIONS)))


def note_difference(draft: Draft, sections: Sections, options: Options) -> None:
    old, new = (options.scales(version) for version in VERSIONS)
    if old.pressure != new.pressure and _states_a_pressure(draft):
        message = _(
            "Because of {option}, a pressure of 1 in this file is {old} kPa to EPANET 2.2 and {new} kPa to 2.3."
        )
    elif old.emitter != new.emitter and any(entry.row.get("emitter") for entry in draft.nodes.values()):
        message = _("Because of {option}, the emitters of this file draw other flows in EPANET 2.2 than in 2.3.")
    else:
        return
    if not _needs_the_newer(draft, sections, options):
        in_metres = new.length == 1 and options.word("PRESSURE", "METERS").upper().startswith("MET")
        cause = "SPECIFIC GRAVITY" if in_metres else "PRESSURE"
        message = message.format(option=cause, old=figure(old.pressure / 1e3, 3), new=figure(new.pressure / 1e3, 3))
        advice = _(
            "It was read as 2.3 reads it. Choose with --epanet-version 2.2 or 2.3, with epanet_version= in Python, "
            "or with epanet_version under [network] in a TOML file that imports this one."
        )
        draft.report("epanet_version", options.line(cause), 0, message, advice, cause, "warning")


def _states_a_pressure(draft: Draft) -> bool:
    tables = draft.tables
    return (
        "defaults" in tables
        or "demand_model" in tables.get("network", {})
        or any(valve["type"] in PRESSURE_VALVES for valve in tables.get("valves", ()))
        or any(key.startswith("pressure") for control in tables.get("controls", ()) for key in control)
        or any(premise["attribute"] == "pressure" for rule in tables.get("rules", ()) for premise in rule["when"])
    )


def _needs_the_newer(draft: Draft, sections: Sections, options: Options) -> bool:
    """Whether 2.2 would refuse the file."""
    return (
        bool(sections["LEAKAGE"])
        or options.states("BACKFLOW ALLOWED")
        or options.word("UNITS", "").upper() == "CMS"
        or options.word("PRESSURE", "").upper() in ("BAR", "FEET")
        or any(valve["type"] == "pcv" for valve in draft.tables.get("valves", ()))
    )
