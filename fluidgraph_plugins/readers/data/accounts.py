"""A register of customers, in which a node has a row for each account that it serves."""

from collections.abc import Mapping
from typing import Any

from fluidgraph_core.language import _
from fluidgraph_plugins.readers.data.cells import NOTHING, loose
from fluidgraph_plugins.readers.data.columns import ElementColumns
from fluidgraph_plugins.readers.data.elements import Element, Elements
from fluidgraph_plugins.readers.data.sheets import Record


def join_accounts(elements: Elements, table: ElementColumns, named: int, rows: Mapping[Element, list[Record]]) -> None:
    """Counts add up, with 1 for an account that states none. One critical account makes its node critical."""
    own = {name: c for c in table.stating if (name := table.headings[c].name) in ("customers", "critical")}
    carried, lines = [column for column in table.others if column != named], dict[tuple[Element, str], int]()
    for element, records in rows.items():
        accounts: list[dict[str, Any]] = []
        for record in records:
            account: dict[str, Any] = {"account": str(record.cells[named]), "customers": 1.0, "critical": False}
            if (
                account["account"]
                and (line := lines.setdefault((element, account["account"]), record.line)) != record.line
            ):
                message = _("'{id}' has a row already, on line {line}.").format(id=account["account"], line=line)
                table.report(record, named, message, _("Keep one of them."))
            stated = {name: table.value(record, column, table.keys[name]) for name, column in own.items()}
            account |= {name: value for name, value in stated.items() if value is not None}
            if isinstance(account["customers"], float) and table.keys["customers"].admits(account["customers"]):
                accounts.append(account | table.carried(record, carried))
            else:
                message = _("'{text}' is not a number of customers.").format(text=record.cells[own["customers"]])
                table.report(record, own["customers"], message, _("Write a count of 0 or more."))
        for column in (column for column in table.stating if column not in own.values()):
            _give_shared(elements, table, element, records, column)
        elements.origins[*element, "accounts"] = elements.origins[*element, "customers"] = table, records[0], named
        total: dict[str, Any] = {"accounts": accounts, "customers": sum(account["customers"] for account in accounts)}
        elements.change(
            element, total | ({"critical": any(a["critical"] for a in accounts)} if "critical" in own else {})
        )


def _give_shared(elements: Elements, table: ElementColumns, element: Element, rows: list[Record], column: int) -> None:
    """Any other key is the node's, so its accounts must agree on it."""
    stating = [record for record in rows if record.cells[column].lower() not in NOTHING]
    if other := next((r for r in stating if loose(r.cells[column]) != loose(stating[0].cells[column])), None):
        message = _("Line {line} gives this node another {key}.")
        message = message.format(line=stating[0].line, key=table.headings[column].name)
        table.report(other, column, message, _("State it once for each node, or give the column another heading."))
    elif stating:
        elements.give(element, table, stating[0], [column], None)
