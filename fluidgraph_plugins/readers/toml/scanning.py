"""The outline of a TOML text. tomli alone says what the text means; this only finds where its parts lie."""

import re
from collections.abc import Iterator
from functools import lru_cache

import tomli

STRING = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
)
_KEY_PART = r"""(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+')"""
KEY = rf"{_KEY_PART}(?:[ \t]*+\.[ \t]*+{_KEY_PART})*+"
ASSIGNMENT = re.compile(rf"({KEY})[ \t]*+=[ \t]*+")
HEADER = re.compile(rf"(\[\[?)[ \t]*+({KEY})")
BLANK = re.compile(r"(?:[ \t\n]++|#.*+)*+")

_NEXT_STATEMENT = re.compile(rf"{KEY}[ \t]*+=|\[\[?[ \t]*+(?!(?:true|false|inf|nan)\b)[A-Za-z_]|\Z")
"""What no array can hold."""
_UP_TO_BRACKET_OR_LINE_END = re.compile(rf"""(?:[^\n"'#\[\]{{}}]++|{STRING}|#.*+)*+""")
_LINES_WITHOUT_BRACKETS = re.compile(rf"""(?:[^"'#\[{{]++|{STRING}|#.*+)*+""")


def statements(text: str, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, int]]:
    """The span of each header and each `key = value`, sound or not."""
    stop = len(text) if stop is None else stop
    while (start := skip(BLANK, text, start)) < stop:
        end = _statement_end(text, start)
        yield start, end
        start = end


def headers(text: str) -> Iterator[tuple[int, int]]:
    """The span of each header of a sound text, found without visiting each key."""
    position = 0
    while (position := skip(_LINES_WITHOUT_BRACKETS, text, position)) < len(text):
        end = _statement_end(text, position)
        if not text[text.rfind("\n", 0, position) + 1 : position].strip():
            yield position, end
        position = end


def skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


@lru_cache(maxsize=256)
def key_parts(key: str) -> tuple[str, ...]:
    """The names in a dotted or quoted key."""
    parts, table = [], tomli.loads(f"{key} = 0")
    while table:
        [(name, table)] = table.items()
        parts.append(name)
    return tuple(parts)


def _statement_end(text: str, position: int) -> int:
    """A square bracket that is never closed ends before the next header or key, and does not swallow the file."""
    unclosed = []
    while (position := skip(_UP_TO_BRACKET_OR_LINE_END, text, position)) < len(text):
        if text[position] in "[{":
            unclosed.append(text[position])
        elif text[position] != "\n":
            del unclosed[-1:]
        elif not unclosed or (unclosed[-1] == "[" and _NEXT_STATEMENT.match(text, skip(BLANK, text, position))):
            break
        else:
            position = skip(BLANK, text, position) - 1
        position += 1
    return position
