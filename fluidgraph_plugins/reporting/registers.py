"""What the user's registers add to a report: their further columns, and the accounts to notify."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fluidgraph_core import Network
from fluidgraph_core.language import _
from fluidgraph_plugins.reporting.display import Column
from fluidgraph_plugins.reporting.model import Row, Table

_OF_AN_ACCOUNT = ("account", "customers", "critical")


def carried_columns(rows: Sequence[Mapping[str, Any]], present: Iterable[Column]) -> tuple[list[Column], list[Row]]:
    """The columns that some rows carry, and each row's cells in them. None of them hides one of the result's."""
    taken, names = {column.key.casefold() for column in present}, [*dict.fromkeys(name for row in rows for name in row)]
    keys = (f"{name} (data)" if name.casefold() in taken else name for name in names)
    return [Column(key, key) for key in keys], [tuple(str(row.get(name, "")) for name in names) for row in rows]


def accounts_of(network: Network, loads: Iterable[str]) -> list[dict[str, Any]]:
    """Those that the loads serve, each with its `load_id`, the critical first."""
    nodes = (network.nodes[network.graph.node_index[id]] for id in loads if id in network.graph.node_index)
    found = [{**account, "load_id": node.id} for node in nodes for account in node.accounts]
    return sorted(found, key=lambda account: not account.get("critical"))


def accounts_table(network: Network, columns: Sequence[Column], loads: Mapping[str, Row]) -> dict[str, Table]:
    """Whom to notify, each with the cells of its load. It is one of a report's `tables` if any account is known."""
    if not any(node.accounts for node in network.nodes):
        return {}
    own = [
        Column("account", _("Account")),
        Column("load_id", _("Load"), element="load"),
        Column("customers", _("Customers"), "count"),
        Column("critical", _("Critical")),
        *columns,
    ]
    accounts = accounts_of(network, loads)
    further = [
        {name: text for name, text in each.items() if name not in (*_OF_AN_ACCOUNT, "load_id")} for each in accounts
    ]
    carried, texts = carried_columns(further, own)

    def row(account: Mapping[str, Any]) -> Row:
        load, is_critical = account["load_id"], _("yes") if account.get("critical") else _("no")
        return str(account.get("account", "")), load, account.get("customers", 1), is_critical, *loads[load]

    return {"accounts": Table([*own, *carried], [(*row(a), *text) for a, text in zip(accounts, texts, strict=True)])}
