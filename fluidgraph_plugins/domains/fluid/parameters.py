"""The numbers that a network's TOML text states, even where the text does not parse."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import tomli
from attrs import field, frozen

from fluidgraph_core import units
from fluidgraph_plugins.agent.quantities import figures

_NOT_PHYSICAL = {"id", "from", "to", "x", "y", "name", "description", "type", "import", "extends", "link", "node"}
_NOT_PHYSICAL |= {"failed", "closed", "opened", "pattern", "unapplied"}
_TOKEN = re.compile(r"^[ \t]*\[+ *([A-Za-z][\w.-]*)|(\{)|([\w.-]{1,99}) *[=:] *(\[[^=]*\]|(?:[^,}#\n]|,\d)*)", re.M)
_LINE = re.compile(r"[ \t]*(?:[\[\]{#]|[\w.\"-]+ *=|$)")


@frozen
class Parameter:
    table: str
    row: int
    owner: str
    """The row's id, or else its table."""
    key: str
    value: float
    """In SI."""
    written: str = field(eq=False)

    def __str__(self) -> str:
        return f"{self.owner}.{self.key} = {self.written}"


def split_pasted(text: str) -> tuple[str, str]:
    """A person's own words, and the network that they pasted among them."""
    if not (start := re.search(r"(?m)^[ \t]*(?:\[\[?[a-z_.]+\]|(?:nodes|pipes) *= *\[)", text)):
        return text, ""
    lines = text[start.start() :].split("\n")
    end = next((index for index, line in enumerate(lines) if not _LINE.match(line)), len(lines))
    return text[: start.start()] + "\n".join(lines[end:]), "\n".join(lines[:end])


def parameters_in(text: str) -> list[Parameter]:
    try:
        rows = list(_rows(tomli.loads(text.removeprefix("\ufeff"))))
    except (ValueError, RecursionError):
        rows = list(_salvaged_rows(text))
    counts: dict[str, int] = {}
    found = []
    for table, row in rows:
        counts[table] = index = counts.get(table, -1) + 1
        for key, written in _leaves(row, ""):
            if (value := value_of(written)) is not None:
                found.append(Parameter(table, index, str(row.get("id", table)), key, value, str(written)))
    return found


def changes_in(changes: Any) -> list[Parameter]:
    """The numbers of a tool's `set`, which may be anything that a model sent."""
    with suppress(ValueError, AttributeError, RecursionError):
        rows = (json.loads(changes) if isinstance(changes, str) else changes).items()
        leaves = ((id, key, written, value_of(written)) for id, row in rows for key, written in _leaves(row, ""))
        return [Parameter("set", 0, id, key, value, str(text)) for id, key, text, value in leaves if value is not None]
    return []


def value_of(written: object) -> float | None:
    if isinstance(written, bool) or not isinstance(written, int | float | str):
        return None
    for read in (float, lambda text: units.parse(text)[0]):
        with suppress(ValueError, OverflowError):
            return float(read(str(written)))
    return next((figure.si for figure in figures(re.sub(r"(?<=\d),(?=\d{1,2}\b)", ".", str(written)))), None)


def is_readable(quantity: str) -> bool:
    """Whether a file or a tool takes a quantity as the user wrote it."""
    with suppress(units.UnitError):
        units.parse(quantity)
        return True
    return False


def _rows(tables: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for table, content in tables.items():
        yield from ((table, row) for row in (content if isinstance(content, list) else [content]) if type(row) is dict)


def _salvaged_rows(text: str) -> list[tuple[str, Mapping[str, Any]]]:
    """Whatever looks like `key = value`, under whatever looks like a heading."""
    row: dict[str, Any] = {}
    table, prefix = "", ""
    rows: list[tuple[str, Mapping[str, Any]]] = []
    text = re.sub(
        r"(?m)^(\w+) *= *\[(?=\s*\{)", r"[\1]\n", re.sub(r"(?m)^[ \t]*#.*", "", unicodedata.normalize("NFKC", text))
    )
    for heading, brace, key, written in _TOKEN.findall(text):
        if heading:
            table, _dot, prefix = heading.partition(".")
        if heading or brace:
            if row or not rows or rows[-1][0] != table:
                rows.append((table, row := {}))
        else:
            cells = [cell.strip(" \t\r\n\"'“”‘’") for cell in re.split(r"[\[\],]", written)]
            value = cells if written.startswith("[") else written.strip(" \t\r\"'“”‘’")
            row[f"{prefix}.{key}".lstrip(".")] = value
    return rows


def _leaves(value: Any, key: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for name, item in value.items():
            if name not in _NOT_PHYSICAL or isinstance(item, Mapping):
                yield from _leaves(item, f"{key}.{name}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, key)
    else:
        yield key, value
