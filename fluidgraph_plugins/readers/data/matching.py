"""A table without ids: each row is for the elements that match it, as by material or diameter."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from fluidgraph_core import Dimension
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.units import parse
from fluidgraph_plugins.readers.data.cells import NOTHING, loose, unit_in
from fluidgraph_plugins.readers.data.columns import TABLES, ElementColumns
from fluidgraph_plugins.readers.data.elements import Element, Elements
from fluidgraph_plugins.readers.data.sheets import Record

Traits = tuple[object, ...]
"""What an element has, or a row asks for, in each column that picks elements. None is nothing, or anything."""


def join_by_match(elements: Elements, table: ElementColumns, settled: Collection[KeyPath]) -> None:
    """A row that fills more cells wins over one that fills fewer. `settled` values are left as they are."""
    groups: dict[Traits, list[Element]] = defaultdict(list)
    for element, row in elements.of(*TABLES):
        groups[_traits(elements, table, element, row)].append(element)
    if not _can_pick(table, groups):
        return
    names = {column: table.headings[column].name for column in table.stating}
    rows = sorted(_rows(table).items(), key=lambda pair: -pair[0].count(None))
    fitting: dict[Traits, list[tuple[Traits, Record]]] = defaultdict(list)
    for wanted, record in rows:
        if not (matched := [g for g in groups if all(w in (None, has) for w, has in zip(wanted, g, strict=True))]):
            message, advice = _("No element matches this row, so it is not used."), _("Check it against the network.")
            table.report(record, table.others[0], message, advice, "unused_data", "warning")
        for group in matched:
            fitting[group].append((wanted, record))
        per_length = [column for column in names if _is_per_length(record.cells[column], table.headings[column].unit)]
        for element in (element for group in matched for element in groups[group]):
            keys = elements.keys_of(element)
            free = [column for column, name in names.items() if name in keys and (*element, name) not in settled]
            if element[0] != "pipes" and per_length:  # it has no length, and a row for any length is one for pipes
                free = [column for column in free if column not in per_length and any(wanted)]
            elements.give(element, table, record, free, None)
    _report_ties(table, fitting.values())


def _report_ties(table: ElementColumns, fitting: Iterable[list[tuple[Traits, Record]]]) -> None:
    """Each item holds the rows that fit the same elements, the one that wins last."""
    ties: dict[tuple[int, int], tuple[Record, int]] = {}
    for rows, column in product(fitting, table.stating):
        stating = [
            (wanted.count(None), record) for wanted, record in rows if record.cells[column].lower() not in NOTHING
        ]
        rivals = [record for blanks, record in stating if blanks == stating[-1][0]]
        for rival in rivals[:-1]:
            if loose(rival.cells[column]) != loose(rivals[-1].cells[column]):
                ties.setdefault((rival.line, rivals[-1].line), (rivals[-1], column))
    for (line, _later), (record, column) in ties.items():
        message = _("Line {line} fits some of the same elements as closely, and disagrees. This row is used for them.")
        advice = _("Add a row for the elements that both fit.")
        table.report(record, column, message.format(line=line), advice, "conflicting_data", "warning")


def _can_pick(table: ElementColumns, groups: Collection[Traits]) -> bool:
    advice = _("Head a column link or node. Without one, every column that is no key picks elements.")
    if not (table.others and table.stating):
        table.report(table.sheet.header, 0, _("Nothing says which elements the table's values are for."), advice)
        return False
    unknown = [column for index, column in enumerate(table.others) if all(g[index] is None for g in groups)]
    for column in unknown:
        message = _("No element has a '{name}' to match.").format(name=table.headings[column].text)
        table.report(table.sheet.header, column, message, advice)
    return not unknown


def _rows(table: ElementColumns) -> dict[Traits, Record]:
    rows: dict[Traits, Record] = {}
    for record in table.records():
        wanted = tuple(_wanted(table, record, column) for column in table.others)
        if (first := rows.setdefault(wanted, record)) is not record:
            message = _("Line {line} is about the same elements.").format(line=first.line)
            table.report(record, table.others[0], message, _("Keep one of them."))
    return rows


def _wanted(table: ElementColumns, record: Record, column: int) -> object:
    if record.cells[column].lower() in NOTHING:
        return None
    if table.headings[column].name == "diameter":
        return _bore(table.value(record, column, table.keys["diameter"])) or math.nan
    return loose(record.cells[column])


def _traits(elements: Elements, table: ElementColumns, element: Element, row: Mapping[str, Any]) -> Traits:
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


def _is_per_length(cell: str, unit: str) -> bool:
    with suppress(ValueError):
        return cell.lower() not in NOTHING and parse(f"1 {unit_in(cell) or unit}")[1] is Dimension.RATE_PER_LENGTH
    return False
