"""Text as a terminal shows it."""

import re
from collections.abc import Iterator

# The patterns are compiled on first use: their wide ranges would slow every start.
# Control characters, line separators, the marks that reorder text, and halves of surrogate pairs.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_UNIT = r" (?:[kM]Pa|bar|psi|(?:m|ft)(?:H2O|/s)?|L/s|L/min|m³(?:/[hd])?|gpm|mgd|cfs|gal|mm|h)(?![A-Za-z³/])[).,;]*"
# A line may break at a space or around a Chinese character, but never parts a number from its unit, or Chinese
# punctuation from what it opens or closes.
_WORD = rf" *[（“]*(?:[^ {_WIDE}]+(?:{_UNIT})?|[{_WIDE}])[，。；：、？！）”]*"


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal instead of showing on it."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def width(text: str) -> int:
    """The columns that text takes up; a Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrap(text: str, columns: int) -> list[str]:
    """Break printable text into lines. Unlike `textwrap`, this knows wide characters and Chinese punctuation."""
    if width(text) <= columns:
        return [text]
    lines, used = [""], 0
    for word in _words(text, columns):
        if used and used + width(word) > columns:
            lines.append("")
            used = 0
        shown = word if used else word.lstrip(" ")
        lines[-1] += shown
        used += width(shown)
    return lines


def _words(text: str, columns: int) -> Iterator[str]:
    for word in re.findall(_WORD, text):
        if width(word.lstrip(" ")) > columns:
            yield from word
        else:
            yield word
