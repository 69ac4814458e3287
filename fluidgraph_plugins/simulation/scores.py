"""The figures by which runs are compared."""

from fluidgraph_core.language import _
from fluidgraph_plugins.reporting import Column
from fluidgraph_plugins.studies import Scores
from fluidgraph_plugins.studies.results import Data, Values, is_judged, number, unsolved_total


def run_scores(data: Data) -> Scores:
    loads = {(str(load["load_id"]),): load for load in data["loads"]}
    volume, hours = (
        Column("undelivered_volume", _("Undelivered"), "volume"),
        Column("hours_out", _("Hours out"), "hours"),
    )
    measures: list[tuple[Column, Values]] = [
        (column, {id: number(load[column.key]) for id, load in loads.items()}) for column in (volume, hours)
    ]
    totals = [
        (volume, number(data[volume.key])),
        (Column("loads_out", _("Loads out"), "count"), sum(load["first_out"] is not None for load in loads.values())),
        unsolved_total(int(not data["supported"])),
    ]
    element = Column("load_id", _("Load"), element="load")
    return Scores(totals, element, measures, bool(data.get("passes")), is_judged=is_judged(data))
