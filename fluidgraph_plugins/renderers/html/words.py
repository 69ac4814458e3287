"""Every word that the template and the script show, so that they are translated with the rest."""

from typing import Any

from fluidgraph_core.language import _
from fluidgraph_plugins.reporting import null_text


def words() -> dict[str, Any]:
    return {
        "null": null_text(),
        "tones": {"good": _("No problem found"), "warning": _("Needs attention"), "bad": _("Service at risk")},
        "scenarios": _("Scenarios"),
        "map": _("Network map"),
        "mapKeys": _("Drag or use the arrow keys to move, and scroll or press + and - to zoom. 0 shows everything."),
        "noScript": _("The map and the rest of each table need JavaScript. Open this file in a web browser."),
        "laidOut": _("The layout is automatic and not to scale."),
        "partlyLaidOut": _("Nodes placed automatically, for want of coordinates: {count}."),
        "search": _("Find a node or link"),
        "noMatch": _("Nothing has such an id."),
        "zoomIn": _("Zoom in"),
        "zoomOut": _("Zoom out"),
        "fit": _("Show everything"),
        "print": _("Print"),
        "legend": _("Legend"),
        "details": _("Details"),
        "back": _("Back to the list"),
        "link": _("Link"),
        "node": _("Node"),
        "worstLoads": _("Loads, worst first"),
        "chooseLoad": _("Choose a load, here or on the map, to see how it stands and why."),
        "worstCases": _("Failures, worst first"),
        "chooseCase": _("Choose a failure, here or on the map, to see who is affected."),
        "profile": _("Pressure along the supply path ({unit})"),
        "distance": _("Distance from the source (m)"),
        "steps": _("Links from the source"),
        "minimum": _("Minimum {pressure}"),
        "before": _("Before"),
        "path": _("Supply path"),
        "harmedBy": _("Failures that harm this load"),
        "combinations": _("Harmful together with other failures"),
        "beforeFailure": _("Before any failure"),
        "notListed": _("This result counts the loads without naming them. A sweep with list_loads=True names them."),
        "counted": _("{label}: {count}"),
        "shown": _("Showing {shown} of {total}."),
        "more": _("Show more"),
        "marks": _marks(),
    }


def _marks() -> dict[str, str]:
    """The legend, in its order. The keys are those of `marks.js`; the grades of harm bring their own labels."""
    return {
        "unsolved": _("Failure not solved"),
        **dict.fromkeys(("harm3", "harm2", "harm1", "harm0"), ""),
        "drains": _("Leaves loads on tanks"),
        "combined": _("Harmful only in combination"),
        "harmless": _("No harm found"),
        "not_examined": _("Not examined"),
        "UNSUPPORTED": _("Not judged"),
        "lost": _("Out of service"),
        "UNREACHABLE": _("Cut off"),
        "LOW_PRESSURE": _("Low pressure"),
        "LOW_FLOW": _("Low flow"),
        "on_storage": _("On tanks alone"),
        "UNRATED": _("Supplied, no minimum stated"),
        "NORMAL": _("Served"),
        "load": _("Load"),
        "changed": _("Status changed"),
        "pump": _("Supply pump"),
        "reservoir": _("Reservoir"),
        "tank": _("Tank"),
        "inflow": _("Fixed inflow"),
        "stopped": _("Source not running"),
        "inline_pump": _("Pump"),
        "valve": _("Valve"),
        "open": _("Flow; wider carries more"),
        "closed": _("Closed link"),
        "failed": _("Failed"),
        "dry": _("Cut-off zone"),
        "unknown": _("Flow not known"),
        "route": _("Supply path"),
    }
