"""Gives each row of the user's tables to the elements that it is about."""

from collections import defaultdict
from collections.abc import Mapping

from attrs import evolve

from fluidgraph_core import Document, InputError, Parsed, Source
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.readers.data.accounts import join_accounts
from fluidgraph_plugins.readers.data.cells import Ids, heading_of
from fluidgraph_plugins.readers.data.columns import TABLES, ElementColumns, kind_named_by, settable_keys
from fluidgraph_plugins.readers.data.elements import Element, Elements
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.groups import check_rates_by_group, join_groups, lists_members
from fluidgraph_plugins.readers.data.matching import join_by_match
from fluidgraph_plugins.readers.data.sheets import Record, read_sheets


def joined(document: Document, source: Source, given: list[Table]) -> Parsed:
    """A later table wins over an earlier one, and any table of ids over one that matches by other columns."""
    keys, diagnostics = settable_keys(document.schema, *TABLES), list(document.parsed.diagnostics)

    def is_known(heading: str) -> bool:
        return bool(kind_named_by(heading)) or heading_of(heading).name in keys

    advice = _("Head one column link or node, and the others with keys such as customers or repair_time (h).")
    tables: list[ElementColumns] = []
    for each in given:
        try:
            sheets, warnings = read_sheets(each, source, is_known, advice)
            tables += [ElementColumns(sheet, document.schema) for sheet in sheets]
            diagnostics += warnings
        except InputError as error:
            diagnostics += error.diagnostics
    elements = Elements(document)
    for table in (table for table in tables if table.kind):
        _join_by_id(elements, table)
    settled = frozenset(elements.origins)
    for table in (table for table in tables if not table.kind):
        join_by_match(elements, table, settled)
        check_rates_by_group(table)
    for (table, column), ids in elements.changed_laws.items():
        message = _("This column changes the law of friction of these pipes: {ids}.").format(ids=listing(ids))
        advice = _("If it is only to be carried along, give it another heading.")
        table.report(table.sheet.header, column, message, advice, "changed_friction_law", "warning")
    diagnostics += (diagnostic for table in tables for diagnostic in table.diagnostics)
    if isinstance(network := elements.tables.get("network", {}), Mapping) and (
        changes := [*elements.hydraulic_changes()]
    ):
        elements.tables["network"] = {**network, "changed_by_data": changes}
    return evolve(document.parsed, tables=elements.tables, locate=elements.locate, diagnostics=tuple(diagnostics))


def _join_by_id(elements: Elements, table: ElementColumns) -> None:
    ids, column = elements.by_id(table.kind), table.id_column
    names, rows = Ids(ids), defaultdict[Element, list[Record]](list)
    for record in table.records():
        if (meant := names.meant_by(name := record.cells[column])) is None:
            message = _("The network has no {kind} '{id}', so this row is not used.").format(kind=table.kind, id=name)
            table.report(record, column, message, names.advice_on(name), "unused_data", "warning")
        elif ids[meant] in rows and table.account_column is None and not lists_members(table):
            message = _("'{id}' has a row already, on line {line}.").format(id=name, line=rows[ids[meant]][0].line)
            table.report(record, column, message, _("Give each element one row, and add up its counts."))
        else:
            rows[ids[meant]].append(record)
    join_groups(elements, table, rows)
    if table.account_column is not None:
        join_accounts(elements, table, table.account_column, rows)
        return
    for element, [record, *_in_further_groups] in rows.items():
        elements.give(element, table, record, table.stating, table.carried(record, table.others))
