"""Tables whose rows are things of their own, such as valves or prices. They are read as leniently as `--data`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

from attrs import Factory, frozen

from fluidgraph_core import Diagnostic, InputError, Key, Source, default_engine
from fluidgraph_core.diagnostics import log
from fluidgraph_core.interpreter import UNITS
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_core.plugins import source_of
from fluidgraph_core.suggestions import Names
from fluidgraph_core.units import UnitError, to_si
from fluidgraph_plugins.readers.data.cells import NOTHING, heading_of, word_of
from fluidgraph_plugins.readers.data.columns import Columns
from fluidgraph_plugins.readers.data.frames import Table
from fluidgraph_plugins.readers.data.sheets import Record, read_sheets

LINK_HEADINGS = ("link", "link_id", "pipe", "pipe_id")
NODE_HEADINGS = ("node", "node_id", "junction", "junction_id")
_MOST_ERRORS = 50
_GATHERED = ContextVar[list[Diagnostic] | None]("table_warnings", default=None)


@frozen
class Layout:
    """The columns that count in one kind of register."""

    headings: Mapping[str, Sequence[str]]
    """For each field, how it may be headed, spelt as a key. Of several in one table, the first counts."""
    required: Sequence[str]
    keys: Sequence[Key] = ()
    """Further fields: the flags and the numbers, each headed by its name unless `headings` says otherwise."""
    code: str = "invalid_table"
    telling: Sequence[str] = ()
    """The fields besides `keys` that change a result, so that a heading which is nearly theirs gets a warning."""
    signs: Mapping[str, Sequence[str]] = Factory(dict)
    """By field: words which show that a column under some other heading is meant as that field."""


@frozen
class Entry:
    """One row of a register."""

    _columns: Columns
    _places: Mapping[str, int]
    _keys: Mapping[str, Key]
    record: Record

    def has(self, field: str) -> bool:
        """Whether the table has that column."""
        return field in self._places

    def text(self, field: str) -> str:
        return str(self.record.cells[self._places[field]]) if field in self._places else ""

    def states(self, field: str) -> bool:
        return self.text(field).lower() not in NOTHING

    def value(self, field: str) -> Any:
        """As a network file would hold it; None if it is not stated, or is at fault."""
        return self._columns.value(self.record, self._places[field], self._keys[field]) if self.has(field) else None

    def unit(self, field: str) -> str:
        """That of its heading."""
        return self._columns.headings[self._places[field]].unit

    def number(self, field: str, density: float | None = None) -> float | None:
        """In SI units, and within the range of its key."""
        key, value = self._keys[field], self.value(field)
        if value is None:
            return None
        with suppress(UnitError):
            if key.admits(size := to_si(value, key.dimension, density) if isinstance(value, str) else float(value)):
                return size
        message = _("'{text}' cannot be a {key}.").format(text=self.text(field), key=field)
        least = _("Write a number above 0.") if key.range == "positive" else _("Write a number of 0 or more.")
        units = (
            _("Its unit may be {units}.").format(units=listing(UNITS[key.dimension]))
            if key.dimension in UNITS
            else None
        )
        self.report(field, message, sentences([least, units]))
        return None

    @property
    def carried(self) -> dict[str, str]:
        others = (column for column in self._columns.headings if column not in self._places.values())
        return self._columns.carried(self.record, others)

    def report(self, field: str, message: str, advice: str, code: str | None = None) -> None:
        self._columns.report(self.record, self._places.get(field, 0), message, advice, code)


class Register:
    """Read its entries, report what is wrong with them, and then `close` it or take its `diagnostics`."""

    def __init__(self, table: Table, layout: Layout, source: Source) -> None:
        """`source` opens the file, and so brings the guard and the encoding."""
        self._layout, self._keys = layout, {key.name: key for key in layout.keys}
        self._headings = {name: (name,) for name in self._keys} | dict(layout.headings)
        known = {heading for headings in self._headings.values() for heading in headings}
        advice = _("Start it with the line {header}.").format(header=",".join(layout.required))
        sheets, self._passed_over = read_sheets(
            table, source, lambda cell: heading_of(cell).name in known, advice, len(layout.required), layout.code
        )
        self._sheets = [(columns := Columns(sheet, layout.code), self._places(columns, advice)) for sheet in sheets]

    def __iter__(self) -> Iterator[Entry]:
        for columns, places in self._sheets:
            for record in columns.records() if places.keys() >= set(self._layout.required) else ():
                yield Entry(columns, places, self._keys, record)
                if self.is_hopeless:
                    return

    @property
    def is_hopeless(self) -> bool:
        return sum(columns.errors for columns, _places in self._sheets) > _MOST_ERRORS

    @property
    def diagnostics(self) -> list[Diagnostic]:
        found = [*self._passed_over, *(each for columns, _places in self._sheets for each in columns.diagnostics)]
        if self.is_hopeless:
            message = _("More rows are at fault; only the first {count} are shown.").format(count=_MOST_ERRORS)
            advice = _("Check that the table belongs to this network.")
            found[-1] = Diagnostic(self._layout.code, "error", message, suggestion=advice, file=found[-1].file)
        return found

    def close(self) -> None:
        if any(diagnostic.severity == "error" for diagnostic in self.diagnostics):
            raise InputError(self.diagnostics)
        if (gathered := _GATHERED.get()) is not None:
            gathered += self.diagnostics
            return
        for warning in self.diagnostics:
            log.warning(str(warning))

    def _places(self, columns: Columns, advice: str) -> dict[str, int]:
        named = {heading.name: column for column, heading in reversed(columns.headings.items())}
        places: dict[str, int] = {}
        for field, headings in self._headings.items():
            if found := [named[name] for name in headings if name in named and named[name] not in places.values()]:
                places[field] = found[0]
            elif field in self._layout.required:
                message = _("The table has no column headed '{name}'.").format(name=field)
                columns.report(columns.sheet.header, 0, message, advice)
        columns.check_headings(places.values())
        lacking = [name for name in (*self._keys, *self._layout.telling) if name not in places]
        names = Names(lacking, likeness=0.85)
        for name, column in (each for each in named.items() if each[1] not in places.values()):
            near = [field for field in lacking if field in name] or names.nearest(name)
            if near := near or self._shown_by(columns, column, places):
                columns.report_only_carried(column, near[0])
        numeric = [places[name] for name, key in self._keys.items() if key.form == "number" and name in places]
        columns.find_decimal_mark(numeric)
        return places

    def _shown_by(self, columns: Columns, column: int, places: Mapping[str, int]) -> list[str]:
        signs = {field: words for field, words in self._layout.signs.items() if field not in places}
        cells = {cell for record in columns.sheet.records if signs for cell in record.cells[column : column + 1]}
        held = set(map(word_of, cells))
        return [field for field, words in signs.items() if not held.isdisjoint(words)]


@contextmanager
def gathered_warnings() -> Iterator[list[Diagnostic]]:
    """Takes those of the registers that are closed meanwhile, which otherwise go to the log."""
    token = _GATHERED.set(gathered := list[Diagnostic]())
    try:
        yield gathered
    finally:
        _GATHERED.reset(token)


def opener(encoding: str | None) -> Source:
    """For a table that is named apart from any network file."""
    return source_of(default_engine().registry, {"encoding": encoding}, None)
