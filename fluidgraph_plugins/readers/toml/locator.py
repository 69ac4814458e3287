"""Where a key path lies in a sound TOML text. Nothing is scanned until asked for, and nothing twice."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from itertools import accumulate

from fluidgraph_core import Place
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_plugins.readers._text import place
from fluidgraph_plugins.readers.toml.scanning import ASSIGNMENT, BLANK, HEADER, STRING, headers, key_parts, skip

_SCALAR = re.compile(rf"{STRING}|[^,\]}}\n#]++")
_SEPARATOR = re.compile(rf"{BLANK.pattern},?{BLANK.pattern}")


class Lines:
    """Turns an offset in a text into a place."""

    def __init__(self, text: str, file: str | None) -> None:
        self._text, self._file = text, file

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._lines[:-1]), initial=0))

    def place(self, offset: int) -> Place:
        index = bisect_right(self._starts, offset) - 1
        return place(index + 1, offset - self._starts[index] + 1, self._lines[index], self._file)


class Locator:
    def __init__(self, text: str, file: str | None) -> None:
        self._text, self._lines = text, Lines(text, file)
        self._offsets: dict[KeyPath, int] = {}

    def __call__(self, path: KeyPath) -> Place | None:
        """The key or the array item at a path, or else its nearest ancestor."""
        ancestors = [path[:length] for length in range(len(path), -1, -1)]
        for ancestor in ancestors:
            if (start := self._unread_tables.pop(ancestor, None)) is not None:
                self._read_pairs(ancestor, start)
        return next((self._lines.place(self._offsets[found]) for found in ancestors if found in self._offsets), None)

    @cached_property
    def _unread_tables(self) -> dict[KeyPath, int]:
        """Where the keys under each header start."""
        tables: dict[KeyPath, int] = {(): 0}
        rows: Counter[KeyPath] = Counter()
        for start, end in headers(self._text):
            if header := HEADER.match(self._text, start):
                path: KeyPath = ()
                for name in key_parts(header[2]):
                    path = (*path, rows[path] - 1, name) if path in rows else (*path, name)
                    self._offsets.setdefault(path, start)
                if header[1] == "[[":
                    rows[path] += 1
                    path = (*path, rows[path] - 1)
                self._offsets[path], tables[path] = start, end
        return tables

    def _read_pairs(self, table: KeyPath, position: int) -> int:
        """Note each `key = value` up to the next header or closing brace."""
        while pair := ASSIGNMENT.match(self._text, position := skip(_SEPARATOR, self._text, position)):
            path = table
            for name in key_parts(pair[1]):
                self._offsets.setdefault(path := (*path, name), position)
            position = self._read_value(path, pair.end())
        return position

    def _read_value(self, path: KeyPath, position: int) -> int:
        if self._text[position] == "{":
            return self._read_pairs(path, position + 1) + 1
        if self._text[position] != "[":
            return skip(_SCALAR, self._text, position)
        index, position = 0, position + 1
        while self._text[position := skip(_SEPARATOR, self._text, position)] != "]":
            self._offsets[*path, index] = position
            position = self._read_value((*path, index), position)
            index += 1
        return position + 1
