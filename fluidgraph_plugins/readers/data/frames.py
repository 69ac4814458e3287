"""Tables that are in memory already: a pandas DataFrame, known by its methods, or a list of dicts."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.readers.data.excel import Grid, cell_text


class DataFrame(Protocol):
    def itertuples(self) -> Iterator[Any]: ...


Table = str | PathLike[str] | DataFrame | Sequence[Mapping[str, Any]]
"""A CSV or .xlsx file, a DataFrame, or a dict for each row."""


def is_table(value: object) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(row, Mapping) for row in value)
    return isinstance(value, str | PathLike) or hasattr(value, "itertuples")


def grid_of(table: Any) -> Grid:
    """The header and the rows, as text. An index that has a name is a column."""
    if not is_table(table):
        message = _("A table cannot be of the type {type}.").format(type=type(table).__name__)
        advice = _("Give the name of a CSV or .xlsx file, a DataFrame, or a list of dicts.")
        raise InputError.of("invalid_table", message, advice)
    if isinstance(table, list | tuple):
        names = [*dict.fromkeys(name for row in table for name in row)]
        rows = [[row.get(name) for name in names] for row in table]
    else:
        named = [name for name in table.index.names if name is not None and name not in table.columns]
        frame = table.reset_index(named) if named else table
        names, rows = [*frame.columns], frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [[*map(str, names)], *(["" if cell is None else cell_text(cell) for cell in row] for row in rows)]
