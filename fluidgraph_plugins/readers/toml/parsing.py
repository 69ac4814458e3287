"""From TOML text to tables, with every syntax error located and its likely cause named."""

import json
import re
from typing import Any

import tomli
from attrs import evolve

from fluidgraph_core import Diagnostic, InputError, Parsed, Place, Source
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.language import N_, _
from fluidgraph_core.reading import refusal
from fluidgraph_core.suggestions import slip_in
from fluidgraph_plugins.readers._text import empty, fault_at, text_of
from fluidgraph_plugins.readers.toml.locator import Lines, Locator
from fluidgraph_plugins.readers.toml.scanning import ASSIGNMENT, statements

DEEPEST = 32
"""Levels of tables and arrays. A network file needs six."""

_CAUSES = (
    (r"(?i)=\s*(?:true|false|yes|no)\s*(?:#|$)", N_("Write true or false, in lower case and without quotes.")),
    (r"=\s*[-+]?(?:\.\d+|\d+\.|0\d+)(?:[eE][-+]?\d+)?\s*(?:#|$)", N_("Write a number as in 0.5, 5.0 or 5.")),
    (
        r'=\s*[-+]?[\d.]+(?:[eE][-+]?\d+)?\s*[^\d\s#"=.,][^"=]*$',
        N_('Put a number with a unit in quotes, as in "2 L/s".'),
    ),
    (r"""=\s*\[?\s*[^\W\d][^"'=]*$""", N_('Put text in straight quotes, as in "J1".')),
    (r"=\s*(?:#|$)", N_("Write a value after the equals sign, or delete the line.")),
    (r'=\s*".*\\', N_("In double quotes a backslash starts an escape. Use single quotes or forward slashes.")),
    (r"^\s*(?:;|//)", N_("A comment starts with #.")),
    (r"^\s*[^=\[]*[^\x00-\x7f][^=]*=", N_("Put each part of a key that is not plain ASCII in straight quotes.")),
    (r"^\s*[\w.-]+\s*:", N_("Write an equals sign between a key and its value.")),
)
_ANY_QUOTES = re.compile("[\"'“”„‘’«＂]([^\"'“”‘’»＂]*)")
_USUAL_ADVICE = N_("Check the quotes, brackets and commas here and just above.")
_REPEATED_ADVICE = N_("State each key and table once. Each row of a list needs its own header, such as [[nodes]].")


def parse(source: Source) -> Parsed:
    file = str(source.path) if source.path else None
    text = _text(source, file)
    try:
        return Parsed(_tables(text, source), Locator(text, file))
    except tomli.TOMLDecodeError:
        if re.search(r"(?im)^[ \t]*\[junctions\]", text) and "[[" not in text:
            message = _("This is an EPANET file, but it was read as TOML.")
            raise refusal("unreadable_file", source.path, message, _("Give its name the ending .inp.")) from None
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
    lines, faults = Lines(text, file), []
    pieces, copied, mendable = [], 0, True
    for start, end in statements(text):
        if error := _error_in(statement := text[start:end]):
            faults.append(_syntax_error(lines.place(start + min(error.pos, len(statement.rstrip()))), error))
            mended = _mended(statement)
            mendable &= mended is not None
            pieces += [text[copied:start], mended or ""]
            copied = end
    if not mendable:
        raise InputError(faults)
    mended = "".join(pieces) + text[copied:]
    try:
        tables = _tables(mended, source)
    except tomli.TOMLDecodeError as error:
        at = Lines(mended, file).place(error.pos)
        repeated = _syntax_error(evolve(at, column=1, text=text.split("\n")[at.line - 1]), error, _(_REPEATED_ADVICE))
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


def _error_in(statement: str) -> tomli.TOMLDecodeError | None:
    try:
        tomli.loads(statement)
    except tomli.TOMLDecodeError as error:
        return error
    except (RecursionError, ValueError):
        pass  # parsing the whole text reports these
    return None


def _mended(statement: str) -> str | None:
    """A sound line in place of a broken one: a single value becomes text, and a fence or a comment goes."""
    if statement.startswith(("```", "~~~", ";", "//")):
        return None if "\n" in statement else ""
    pair = ASSIGNMENT.match(statement)
    if not pair or "\n" in statement:
        return None
    value = statement[pair.end() :]
    quoted = _ANY_QUOTES.match(value)
    value = quoted[1] if quoted else value.partition("#")[0].strip()
    mended = pair[0] + ("nan" if value.startswith(("[", "{")) else json.dumps(value, ensure_ascii=False))
    return None if "=" in value or _error_in(mended) else mended


def _syntax_error(at: Place, error: tomli.TOMLDecodeError, advice: str | None = None) -> Diagnostic:
    line = at.text[:200].partition("#")[0]
    causes = (_(cause) for pattern, cause in _CAUSES if re.search(pattern, line))
    advice = advice or slip_in(line) or next(causes, _(_USUAL_ADVICE))
    return fault_at(at, "syntax_error", _("This is not valid TOML: {cause}.").format(cause=error.msg), advice)
