from typing import Any, Literal

from attrs import evolve, frozen

from fluidgraph_core.tools import Reply, argument, tool
from fluidgraph_plugins.studies.replies import unknown_ids
from fluidgraph_plugins.tools.runtime import analyses
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.inputs import Paging, ResultInput
from fluidgraph_plugins.tools.runtime.workspace import Workspace

ID_FIELDS = {"loads": "load_id", "nodes": "node_id", "links": "link_id"}


@frozen
class Arguments(Paging, ResultInput):
    table: Literal["loads", "nodes", "links", "warnings"] | None = argument("Show only this table.", None)
    ids: tuple[str, ...] = argument("Show only the loads, nodes and links with these ids.", ())
    status: (
        Literal["UNSUPPORTED", "UNREACHABLE", "LOW_PRESSURE", "HIGH_PRESSURE", "LOW_FLOW", "UNRATED", "NORMAL"] | None
    ) = argument("Show only the loads with this status.", None)


@tool(Arguments, positional=("path", "scenario_id"))
def analyze_scenario(workspace: Workspace, given: Arguments) -> Reply:
    """Solve one scenario and judge every load.

    Use fail, open, set and demand_factor for a what-if that no scenario names.
    Returns status_counts, totals, topology, and tables loads, nodes and links, in Pa gauge, m³/s and m.
    If something is failed or closed, outlook says what the next 24 h bring: lead with its summary.
    Read each load's status; do not compare numbers. UNRATED means supplied, but with no
    min_pressure to judge by. required_flow is the demand, flow what arrives, min_flow the pass mark. null means no
    value, never zero. If topology.supported is false, report unsupported_reason and give no estimate. A large result
    shows its worst rows first, and left_out counts the rest.
    """
    result = workspace.result(given)
    pages = analyses.pages(result)
    chosen = {table: _chosen(table, page, given) for table, page in pages.items()}
    known = (name for table in ID_FIELDS for row in pages[table].items for name in _names(table, row))
    totals = {"totals": analyses.totals(result, workspace.network(given) if given.needs_network else None)}
    return Reply(analyses.heading(result) | totals | chosen, [*unknown_ids(given.ids, known), *result.warnings])


def _names(table: str, row: Any) -> tuple[str, str]:
    id = getattr(row, ID_FIELDS[table])
    return id, f"{'link' if table == 'links' else 'node'}:{id}"


def _chosen(table: str, page: Page, given: Arguments) -> Page:
    only = given.table or (given.status and "loads")
    page = evolve(page, how=f"Repeat the call with table='{table}' and offset=next_offset.")
    if only and only != table:
        return evolve(page, limit=0)
    rows: Any = page.items
    if given.ids and table in ID_FIELDS:
        ids = set(given.ids)
        rows = [row for row in rows if not ids.isdisjoint(_names(table, row))]
    if given.status and table == "loads":
        rows = [load for load in rows if load.status == given.status]
    share = 1 if only else page.share
    return evolve(page, items=rows, total=len(page.items), offset=given.offset, limit=given.limit, share=share)
