"""Why a cell has no value, for the formats that have room to say."""

from fluidgraph_core.language import N_, _
from fluidgraph_plugins.reporting.model import Table

_NOT_STATED = N_("not stated")
_NO_WATER = N_("cut off, or not solved")
_NEVER = N_("does not occur in the hours studied")
_NO_RATES = N_("needs a failure rate and a repair time")
_BY_KEY = {
    **dict.fromkeys(("min_pressure", "max_pressure", "min_flow", "elevation", "length", "diameter"), _NOT_STATED),
    **dict.fromkeys(("failures_per_year", "repair_time", "customers", "required_flow"), _NOT_STATED),
    **dict.fromkeys(("pressure", "outflow", "supply"), _NO_WATER),
    **dict.fromkeys(("flow", "pressure_drop", "loss"), N_("closed, cut off or not solved")),
    **dict.fromkeys(("first_harm", "first_dry", "first_out", "earliest_harm", "earliest_dry", "empty_at"), _NEVER),
    **dict.fromkeys(("unavailability", "hours_per_year", "customer_hours_per_year"), _NO_RATES),
    "lowest_pressure": N_("cut off, an exchanger, or not solved"),
    "head": N_("cut off, or no density stated"),
    "velocity": N_("no diameter, or no known flow"),
    "residual_pressure": N_("the flow cannot be drawn"),
    "limited_by": N_("nothing limits it"),
    "worst_failure": N_("no failure lowers it"),
    "storage_hours": N_("no tank is draining"),
}
"""The columns that many results share. Any other gives its reason as `Column.if_null`."""
_BY_STATUS = {"UNREACHABLE": N_("cut off"), "UNSUPPORTED": N_("not solved")}


def reasons_for_nulls(table: Table, at: int) -> dict[int, str]:
    """By row, for the nulls of one column."""
    column = table.columns[at]
    status = next((n for n, each in enumerate(table.columns) if each.kind == "status"), None)
    usual = _BY_KEY.get(column.key, N_("not solved, or does not apply"))
    reasons = {}
    for number, row in enumerate(table.rows):
        if row[at] is None:
            own = None if status is None or usual in (_NOT_STATED, _NEVER) else _BY_STATUS.get(row[status])
            reasons[number] = _(own) if own else column.if_null or _(usual)
    return reasons
