"""A table without ids: each row is for the elements that match it, as by material or diameter."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from fluidgraph_core import Dimension
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.units import parse
from fluidgraph_plugins.readers.data.cells import loose
from fluidgraph_plugins.readers.data.columns import TABLES, Columns
from fluidgraph_plugins.readers.data.elements import Element, Elements
from fluidgraph_plugins.readers.data.sheets import Record

Traits = tuple[object, ...]
"""What an element has, or a row asks for, in each column that picks elements. None is nothing, or anything."""


def join_by_match(elements: Elements, table: Columns, settled: Collection[KeyPath]) -> None:
    """A row that fills more cells wins over one that fills fewer. `settled` values are left as they are."""
    groups: dict[Traits, list[Element]] = defaultdict(list)
    for element, row in elements.of(*TABLES):
        groups[_traits(elements, table, element, row)].append(element)
    if not _can_pick(table, groups):
        return
    names = {column: table.headings[column].name for column in table.stating}
    for wanted, record in sorted(_rows(table).items(), key=lambda pair: -pair[0].count(None)):
        fitting = [g for g in groups if any(wanted) and all(w in (None, has) for w, has in zip(wanted, g, strict=True))]
        if not fitting:
            message, advice = _("No element matches this row, so it is not used."), _("Check it against the network.")
            table.report(record, table.others[0], message, advice, "unused_data", "warning")
        for element in (element for group in fitting for element in groups[group]):
            keys = elements.keys_of(element)
            free = [column for column, name in names.items() if name in keys and (*element, name) not in settled]
            if element[0] != "pipes":  # a valve of that bore or material has no length
                free = [c for c in free if not _is_per_length(table.value(record, c, keys[names[c]]))]
            elements.give(element, table, record, free, None)


def _can_pick(table: Columns, groups: Collection[Traits]) -> bool:
    advice = _("Head a column link or node. Without one, every column that is no key picks elements.")
    if not (table.others and table.stating):
        table.report(table.sheet.header, 0, _("Nothing says which elements the table's values are for."), advice)
        return False
    unknown = [column for index, column in enumerate(table.others) if all(g[index] is None for g in groups)]
    for column in unknown:
        message = _("No element has a '{name}' to match.").format(name=table.headings[column].text)
        table.report(table.sheet.header, column, message, advice)
    return not unknown


def _rows(table: Columns) -> dict[Traits, Record]:
    rows: dict[Traits, Record] = {}
    for record in table.records():
        wanted = tuple(_wanted(table, record, column) for column in table.others)
        if (first := rows.setdefault(wanted, record)) is not record:
            message = _("Line {line} is about the same elements.").format(line=first.line)
            table.report(record, table.others[0], message, _("Keep one of them."))
    return rows


def _wanted(table: Columns, record: Record, column: int) -> object:
    if table.headings[column].name == "diameter" and record.cells[column]:
        return _bore(table.value(record, column, table.keys["diameter"])) or math.nan
    return loose(record.cells[column])


def _traits(elements: Elements, table: Columns, element: Element, row: Mapping[str, Any]) -> Traits:
    kind, diameter = elements.type_of(element), row.get("diameter")
    known = {"type": kind}
    with suppress(AttributeError):  # the validators speak of what is no table
        known |= {name.lower(): str(text) for name, text in (row.get("attributes") or {}).items()}
        diameter = diameter or elements.tables.get("defaults", {}).get(kind, {}).get("diameter")
    headings = (table.headings[column] for column in table.others)
    return tuple(_bore(diameter) if h.name == "diameter" else loose(known.get(h.text, "")) for h in headings)


def _bore(written: Any) -> float | None:
    """A diameter to a tenth of a millimetre."""
    with suppress(ValueError, TypeError, OverflowError):
        return round(parse(written)[0] if isinstance(written, str) else float(written), 4)
    return None


def _is_per_length(value: object) -> bool:
    with suppress(ValueError):
        return isinstance(value, str) and parse(value)[1] is Dimension.RATE_PER_LENGTH
    return False
