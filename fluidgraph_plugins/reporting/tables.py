"""The tables of an analysis."""

from fluidgraph_core import AnalysisResult, LinkResult
from fluidgraph_core.language import N_, _
from fluidgraph_plugins.reporting.display import Column
from fluidgraph_plugins.reporting.model import Table
from fluidgraph_plugins.reporting.ranking import worst_first

_TERMS = {
    *(N_("open"), N_("closed"), N_("active"), N_("failed")),
    *(N_("pump"), N_("reservoir"), N_("tank"), N_("junction"), N_("load")),
    *(N_("pipe"), N_("valve"), N_("check"), N_("inline_pump"), N_("exchanger"), N_("expansion_vessel")),
    *(N_("prv"), N_("psv"), N_("fcv"), N_("tcv"), N_("pbv"), N_("gpv"), N_("pcv")),
    *(N_("empty"), N_("full"), N_("set"), N_("drawing"), N_("leaking"), N_("restored"), N_("level")),
    *(N_("control"), N_("rule"), N_("pattern"), N_("standby"), N_("limit"), N_("outage"), N_("action"), N_("now")),
    *(N_("tree"), N_("looped")),
}


def term(word: str | None) -> str:
    """A type, a state, a cause or a solver in the reader's language."""
    return _(word) if word in _TERMS else word or ""


def load_table(result: AnalysisResult) -> Table:
    unrated = all(load.min_pressure is None for load in result.loads)
    columns = [
        Column("load_id", _("Load"), element="load"),
        Column("status", _("Status"), "status"),
        Column("pressure", _("Pressure"), "pressure"),
        Column("min_pressure", _("Minimum"), "pressure", detail=unrated),
        Column("flow", _("Flow"), "flow"),
        Column("required_flow", _("Required"), "flow"),
        Column("min_flow", _("Minimum flow"), "flow", detail=not any(load.is_exchanger for load in result.loads)),
        Column("isolation_point", _("Isolation point"), "reference", detail=True),
        Column("reason", _("Reason"), "prose"),
    ]
    further = [Column("useful_flow", _("Useful flow"), "flow")] * any(link.role for link in result.links)
    further += [Column("max_pressure", _("Maximum"), "pressure")] * any(load.max_pressure for load in result.loads)
    columns[7:7] = further
    return Table.lazy(
        columns,
        lambda: (
            (
                *(load.load_id, load.status, load.pressure, load.min_pressure),
                *(load.flow, load.required_flow, load.min_flow),
                *(getattr(load, column.key) for column in further),
                load.isolation_point or "",
                # The conclusion says once why loads are unrated or unsupported.
                "" if load.status in ("UNRATED", "UNSUPPORTED") and not load.on_storage else load.reason or "",
            )
            for load in worst_first(result.loads)
        ),
    )


def link_table(result: AnalysisResult) -> Table:
    columns = [
        Column("link_id", _("Link"), element="link"),
        Column("type", _("Type"), detail=True),
        Column("from", _("From")),
        Column("to", _("To")),
        Column("state", _("State")),
        Column("flow", _("Flow"), "flow"),
        Column("velocity", _("Velocity"), "velocity"),
        Column("pressure_drop", _("Pressure drop"), "pressure", detail=True),
        Column("loss", _("Loss"), "pressure"),
    ]
    speeds = any(link.speed for link in result.links)
    columns += [Column("speed", _("Speed"), "number", if_null=_("not a running pump"))] * speeds

    def rank(link: LinkResult) -> tuple[bool, bool, float]:
        return link.state != "failed", link.state != "closed", -abs(link.loss or 0.0)

    return Table.lazy(
        columns,
        lambda: (
            (
                *(link.link_id, term(link.type), link.start, link.end, term(link.state)),
                *(link.flow, link.velocity, link.pressure_drop, link.loss),
                *[link.speed] * speeds,
            )
            for link in sorted(result.links, key=rank)
        ),
    )


def node_table(result: AnalysisResult) -> Table:
    columns = [
        Column("node_id", _("Node"), element="node"),
        Column("type", _("Type")),
        Column("pressure", _("Pressure"), "pressure"),
        Column("head", _("Head"), "length"),
        Column("elevation", _("Elevation"), "length", detail=True),
        Column("outflow", _("Outflow"), "flow"),
    ]
    return Table.lazy(
        columns,
        lambda: (
            (node.node_id, term(node.type), node.pressure, node.head, node.elevation, node.outflow)
            for node in sorted(result.nodes, key=lambda node: (node.pressure is not None, node.pressure or 0.0))
        ),
    )


def source_table(result: AnalysisResult) -> Table:
    columns = [
        Column("node_id", _("Source"), element="node"),
        Column("type", _("Type")),
        Column("state", _("State")),
        Column("pressure", _("Pressure"), "pressure"),
        Column("supply", _("Supply"), "flow"),
    ]
    return Table.lazy(
        columns,
        lambda: (
            (node.node_id, term(node.type), term(node.state), node.pressure, node.outflow and -node.outflow)
            for node in result.nodes
            if node.state
        ),
    )
