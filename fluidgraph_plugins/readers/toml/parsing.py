"""From TOML text to tables, reading on past the syntax errors that can be mended."""

import re
from typing import Any

import tomli
from attrs import evolve

from fluidgraph_core import InputError, Parsed, Place, Source
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import _
from fluidgraph_core.plugins import refusal
from fluidgraph_plugins.readers._text import empty, fault_at, text_of
from fluidgraph_plugins.readers.toml.locator import Lines, Locator
from fluidgraph_plugins.readers.toml.mending import REPEATED_ADVICE, mend, syntax_error

DEEPEST = 32
"""Levels of tables and arrays. A network file needs six."""


def parse(source: Source) -> Parsed:
    file = str(source.path) if source.path else None
    text = _text(source, file)
    try:
        return Parsed(_tables(text, source), Locator(text, file))
    except tomli.TOMLDecodeError:
        if re.search(r"(?im)^[ \t]*\[junctions\]", text) and "[[" not in text:
            message = _("This is an EPANET file, but it was read as TOML.")
            raise refusal("unreadable_file", source.path, message, _("Give its name the ending .inp.")) from None
        if re.match(r'\s*\{\s*"', text):
            message = _("This is JSON, but a network file is TOML or an EPANET .inp file.")
            raise refusal("unreadable_file", source.path, message, _("Check that it is a network file.")) from None
    return _parse_around_errors(text, source, file)


def _text(source: Source, file: str | None) -> str:
    try:
        return text_of(source, "utf-8-sig", "strict")
    except UnicodeDecodeError as error:
        sound = error.object[: error.start].decode()
        at = Lines(sound + error.object[error.start :].decode(errors="replace"), file).place(len(sound))
        message = _("The file is not UTF-8 text, as TOML must be.")
        raise InputError([fault_at(at, "unreadable_file", message, _("Save it again as UTF-8."))]) from None


def _tables(text: str, source: Source) -> dict[str, Any]:
    try:
        tables = tomli.loads(text)
    except tomli.TOMLDecodeError:
        raise
    except (RecursionError, ValueError):  # tomli's limit on nesting, and Python's on the digits of an integer
        raise _too_large(source) from None
    if not tables:
        raise empty(source)
    level: list[Any] = [tables]
    for _depth in range(DEEPEST):
        inner = (outer.values() if type(outer) is dict else outer for outer in level)
        level = [value for values in inner for value in values if type(value) in (dict, list)]
    if level:
        raise _too_large(source)
    return tables


def _too_large(source: Source) -> InputError:
    message = _("The file nests deeper than the limit of {limit} levels, or holds a number of thousands of digits.")
    advice = _("Check that it is a network file.")
    return refusal("input_too_large", source.path, message.format(limit=DEEPEST), advice)


def _parse_around_errors(text: str, source: Source, file: str | None) -> Parsed:
    """Report each broken statement. If what each meant is plain, read on, so that the rules get their turn."""
    faults, mended = mend(text, file)
    if mended is None:
        raise InputError(faults)
    try:
        tables = _tables(mended, source)
    except tomli.TOMLDecodeError as error:
        at = Lines(mended, file).place(error.pos)
        repeated = syntax_error(evolve(at, column=1, text=text.split("\n")[at.line - 1]), error, _(REPEATED_ADVICE))
        raise InputError(sorted([*faults, repeated], key=lambda fault: fault.line or 0)) from None
    locator = Locator(mended, file)
    reported = {
        fault.line: Place(fault.line or 0, fault.column or 0, fault.source_line or "", file) for fault in faults
    }

    def locate(path: KeyPath) -> Place | None:
        """What a rule says of a mended value lands on its syntax error, which then speaks for both."""
        found = locator(path)
        return found and reported.get(found.line, found)

    return Parsed(tables, locate, tuple(faults))
