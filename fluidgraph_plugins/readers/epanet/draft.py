"""The tables while they are being read: where each value came from, and what could not be read."""

import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from attrs import define

from fluidgraph_core import Diagnostic, Place
from fluidgraph_core.diagnostics import KeyPath, Severity
from fluidgraph_core.interpreter import normal
from fluidgraph_core.language import N_, _
from fluidgraph_core.phrases import listing
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.advice import slip_in
from fluidgraph_plugins.readers._text import fault_at, place

T = TypeVar("T")
Row = dict[str, Any]

UNREAD: Any = math.nan
"""Stands for a value whose fault is already reported. Every key refuses it, so nothing is concluded from it."""

SEPARATOR_ADVICE = N_("Separate the words and values of a row with spaces or tabs.")
_TOKEN = re.compile(r'"([^"]*)"?|(\S(?:[^ \t]*\S)?)')
_TOKEN_AMONG_ANY_SPACES = re.compile(r'"([^"]*)"?|(\S+)')
_MOST_GUESSES = 20
_STEM = 4


@define
class Line:
    number: int
    section: str
    tokens: list[str]


@define
class Entry:
    """A row of the tables and where it was made. To keep its tokens would double the memory of a large file."""

    table: str
    index: int
    row: Row
    number: int
    columns: tuple[str, ...]
    """The key that each token of the line stands for."""

    @property
    def path(self) -> KeyPath:
        return self.table, self.index


class Draft:
    def __init__(self, text: list[str], file: str | None) -> None:
        self.text, self.file = text, file
        self.tables: dict[str, Any] = {}
        self.diagnostics: list[Diagnostic] = []
        self.unapplied: list[str] = []
        self.lost_a_section = False
        """Whether rows under an unknown header were skipped. They may define what seems to be missing."""
        self.headers: list[tuple[str, int]] = []
        """Each section, with the line of its header."""
        self.nodes: dict[str, Entry] = {}
        self.links: dict[str, Entry] = {}
        self._entries: dict[str | int, list[Entry]] = defaultdict(list)
        self._origins: dict[KeyPath, tuple[Line, int]] = {}
        self._last_short_line = self._guesses = 0

    def add(self, table: str, row: Row, line: Line, columns: tuple[str, ...]) -> Entry:
        entries = self._entries[table]
        entry = Entry(table, len(entries), row, line.number, columns)
        entries.append(entry)
        self.tables.setdefault(table, []).append(row)
        return entry

    def lines(self, section: str, numbers: Iterable[int]) -> Iterator[Line]:
        """The rows among some lines."""
        for number in numbers:
            data = self.text[number - 1].partition(";")[0]
            if tokens := data.split() if data.isascii() and '"' not in data else _tokens(data):
                yield Line(number, section, tokens)

    def line_of(self, entry: Entry) -> Line:
        section = self.headers[bisect(self.headers, entry.number, key=lambda header: header[1]) - 1][0]
        return next(self.lines(section, [entry.number]))

    def amend(self, entry: Entry, key: str, value: Any, line: Line, column: int) -> None:
        """Set a key from a token other than the one that the row's columns name."""
        entry.row[key] = value
        self.trace((*entry.path, key), line, column)

    def trace(self, path: KeyPath, line: Line, column: int) -> None:
        self._origins[path] = line, column

    def skip(self, line: Line) -> None:
        """Pass over a row, but name it in the warning about what is not applied."""
        self.unapplied.append(" ".join(line.tokens))
        self._origins.setdefault(("network", "unapplied"), (line, 0))

    def locate(self, path: KeyPath) -> Place | None:
        for length in range(len(path), 0, -1):
            if origin := self._origins.get(path[:length]):
                return self._place(*origin)
        if not path or not (entries := self._entries.get(path[0])):
            return None
        entry = entries[path[1] if len(path) > 1 and isinstance(path[1], int) else 0]
        key = path[2] if len(path) > 2 else None
        return self._place(self.line_of(entry), entry.columns.index(key) if key in entry.columns else 0)

    def word(self, line: Line, column: int, key: str, code: str = "syntax_error") -> str:
        if column < len(line.tokens):
            return line.tokens[column]
        if line.number != self._last_short_line:
            self._last_short_line = line.number
            message = _("The row ends where '{key}' should follow.").format(key=key)
            advice = slip_in(" ".join(line.tokens)) or _("Complete the row: no value is assumed in its place.")
            if line.tokens[0].count(",") > 1:
                advice = _(SEPARATOR_ADVICE)
            self.report(code, line, column, message, advice, key)
        return UNREAD  # type: ignore[no-any-return]

    def number(self, line: Line, column: int, key: str, scale: float = 1.0) -> float:
        """A token's number times a scale."""
        try:
            value = float(token := line.tokens[column])
            if math.isfinite(value) and "_" not in token:  # Python alone reads 1_0 as 10
                return value if scale == 1.0 else tidy(value * scale)
        except IndexError:
            self.word(line, column, key, "invalid_numeric_range")
            return math.nan
        except ValueError:
            pass
        message = _("The {key} '{text}' is not a number.").format(key=key, text=token)
        advice = slip_in(token) or _("Write a plain number, in the units that [OPTIONS] sets.")
        self.report("syntax_error", line, column, message, advice, key)
        return math.nan

    def keyword(self, line: Line, column: int, key: str, choices: Collection[str]) -> str | None:
        """The choice that a token stands for."""
        if (token := self.word(line, column, key)) is UNREAD:
            return None
        if choice := starting(token, choices):
            return choice
        message = _("'{text}' is not a valid {key} here.").format(text=token, key=key)
        advice = slip_in(token) or _("Choose one of: {names}.").format(names=listing(list(choices), 20))
        self.report("syntax_error", line, column, message, advice, key)
        return None

    def find(self, line: Line, column: int, key: str, known: Mapping[str, T]) -> T | None:
        """The node, link or curve that a token names."""
        if (name := self.word(line, column, key)) is UNREAD:
            return None
        if name not in known and not self.lost_a_section:
            message = _("The file defines no {key} '{id}'.").format(key=key, id=name)
            self.report("unknown_reference", line, column, message, self.guess(name, known), key)
        return known.get(name)

    def unknown_option(self, line: Line, known: Collection[str]) -> None:
        message = _("'{name}' is not an option of an EPANET file.").format(name=line.tokens[0])
        self.report("unknown_key", line, 0, message, self.guess(line.tokens[0], known))

    def guess(self, name: str, known: Collection[str]) -> str:
        """A guess reads every known name, so a file gets only a few."""
        self._guesses += 1
        return slip_in(name) or did_you_mean(nearest(name, known) if self._guesses <= _MOST_GUESSES else [])

    def report(
        self,
        code: str,
        line: Line,
        column: int,
        message: str,
        suggestion: str,
        field: str | None = None,
        severity: Severity = "error",
    ) -> None:
        at, location = self._place(line, column), f"[{line.section}]" if line.section else None
        self.diagnostics.append(fault_at(at, code, message, suggestion, location, field, severity))

    def _place(self, line: Line, column: int) -> Place:
        """Where a token starts. Every token that the line lacks is placed just past its end."""
        text = self.text[line.number - 1]
        data = text.partition(";")[0].rstrip()
        starts = _token_starts(data)
        return place(line.number, 1 + (starts[column] if column < len(starts) else len(data) + 1), text, self.file)


def token_matches(data: str) -> Iterator[re.Match[str]]:
    """As in EPANET, a no-break or ideographic space may be part of an id, unless the row has no other kind."""
    words = data.strip()
    return (_TOKEN if " " in words or "\t" in words else _TOKEN_AMONG_ANY_SPACES).finditer(data)


def _tokens(data: str) -> list[str]:
    return [match[1] or match[2] or "" for match in token_matches(normal(data))]


def starting(token: str, choices: Collection[str]) -> str | None:
    """EPANET knows a keyword by its stem, so SPEE and SPEEDS are both SPEED."""
    upper = token.upper()
    if upper in choices:
        return upper
    return next((choice for choice in choices if choice[0].isalpha() and upper.startswith(choice[:_STEM])), None)


@lru_cache(maxsize=4096)
def tidy(value: float) -> float:
    """Drop the last-digit noise of a conversion, so that 4 L/s is the very number 0.004."""
    return float(f"{value:.15g}")


@lru_cache(maxsize=1)
def _token_starts(data: str) -> list[int]:
    return [match.start() for match in token_matches(data)]
