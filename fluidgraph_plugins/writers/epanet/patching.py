"""Edits the lines of a file whose rows differ between two networks, and leaves every other byte alone."""

import math
import re
from collections import defaultdict
from difflib import SequenceMatcher

from fluidgraph_plugins.readers._text import UNDECODED
from fluidgraph_plugins.readers.epanet.draft import Line, token_matches
from fluidgraph_plugins.writers.epanet.original import Original
from fluidgraph_plugins.writers.epanet.rows import Rows, Subject, Words

COLUMNS = {
    "TITLE": "",
    "JUNCTIONS": "ID Elevation Demand Pattern",
    "RESERVOIRS": "ID Head Pattern",
    "TANKS": "ID Elevation InitLevel MinLevel MaxLevel Diameter MinVol VolCurve Overflow",
    "PIPES": "ID Node1 Node2 Length Diameter Roughness MinorLoss Status",
    "PUMPS": "",
    "VALVES": "ID Node1 Node2 Diameter Type Setting MinorLoss",
    "TAGS": "",
    "DEMANDS": "Junction Demand Pattern",
    "EMITTERS": "Junction Coefficient",
    "LEAKAGE": "Pipe Area Expansion",
    "STATUS": "",
    "PATTERNS": "",
    "CURVES": "ID X Y",
    "CONTROLS": "",
    "RULES": "",
    "TIMES": "",
    "OPTIONS": "",
    "COORDINATES": "Node X Y",
    "VERTICES": "Link X Y",
}
"""The sections in an order that EPANET can read, each with its columns if they are fixed."""
_REWRITTEN_WHOLE = ("TITLE", "STATUS", "PATTERNS", "VERTICES")
"""Here the lines of a file need not be the rows that would be written."""
_DEFINING = ("JUNCTIONS", "RESERVOIRS", "TANKS", "PIPES", "PUMPS", "VALVES")
_NAMING_NO_ELEMENT = ("TITLE", "PATTERNS", "CURVES", "TIMES", "OPTIONS")
_WIDTH = 15


class Patch:
    def __init__(self, original: Original) -> None:
        self._original = original
        self._newline = next(iter(re.findall(r"\r\n?|\n", "".join(original.text[:1]))), "\n")
        self._replaced: dict[int, str] = {}
        self._after: dict[int, list[str]] = defaultdict(list)
        """New lines, by the number of the line that they follow."""
        self._appended: dict[str, list[Words]] = defaultdict(list)
        self.words: set[str] = set()
        """All that were written."""

    def change(self, before: Rows, after: Rows) -> None:
        for subject in before | after:
            if (old := before.get(subject, [])) != (new := after.get(subject, [])):
                self._change(subject, old, new)

    def text(self) -> str:
        last, defined, ends = 0, 0, self._original.section_ends
        for section, columns in COLUMNS.items():
            last = max(last, ends.get(section, 0))
            lines = [_row(section, words) for words in self._appended[section]]
            # EPANET reads in one pass, so a row cannot go into a section that comes before the element it names.
            is_usable = section in ends and (ends[section] >= defined or section in _NAMING_NO_ELEMENT)
            if lines and not is_usable:
                heading = [";" + _row(section, tuple(columns.split()))[1:]] if columns else []
                lines = [""] * bool(last or self._after.get(0)) + [f"[{section}]", *heading, *lines]
            self._after[end := ends[section] if is_usable else last] += lines
            if section in _DEFINING:
                defined = max(defined, end if lines else ends.get(section, 0))
        pieces = [line + self._newline for line in self._after[0]]
        for number, line in enumerate(self._original.text, 1):
            pieces.append(line := self._replaced.get(number, line))
            if added := self._after.get(number):
                pieces += [self._newline * bool(line and line[-1] not in "\r\n"), *(n + self._newline for n in added)]
        return "".join(pieces)

    def _change(self, subject: Subject, old: list[Words], new: list[Words]) -> None:
        section, lines = subject[0], self._original.lines.get(subject, [])
        self.words.update(word for words in new for word in words)
        if not lines or len(lines) > len(old) or section in _REWRITTEN_WHOLE:
            self._replaced |= {line.number: "" for line in lines}
            self._appended[section] += new  # at the end, since the last status or option wins
            return
        for tag, start, stop, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if tag != "equal":
                kept = min(len(lines[start:stop]), last - first)
                for line, was, now in zip(lines[start:][:kept], old[start:], new[first:], strict=False):
                    self._replaced[line.number] = self._edited(line, was, now)
                self._replaced |= {line.number: "" for line in lines[start + kept : stop]}
                follows = lines[: start + kept][-1].number if start + kept else lines[0].number - 1
                self._after[follows] += [_row(section, words) for words in new[first + kept : last]]

    def _edited(self, line: Line, was: Words, now: Words) -> str:
        """The line with other words, in its own spacing and with its comment."""
        text, has = self._original.text[line.number - 1], line.tokens
        spans = [match.span() for match in token_matches(text.partition(";")[0].rstrip().rstrip("\0\x1a"))]
        differing = [i for i in range(len(now)) if was[i : i + 1] != now[i : i + 1]]
        touched = {min(i, len(has) - 1) for i in differing}
        if not COLUMNS[line.section] or not all(_is_same(has[i], was[i]) for i in touched if i < len(was)):
            return text[: spans[0][0]] + _raw(" ".join(now)) + text[spans[-1][1] :]
        kept = min(len(has), len(now))
        further = "".join(f" {word}" for word in now[kept : max(differing, default=0) + 1])
        text = text[: spans[kept - 1][1]] + _raw(further) + text[spans[-1][1] :]
        for i in reversed([i for i in differing if i < kept]):
            text = text[: spans[i][0]] + _raw(now[i]) + text[spans[i][1] :]
        return text


def _row(section: str, words: Words) -> str:
    if section in ("TITLE", "CONTROLS", "RULES"):
        return _raw(" ".join(words))
    return _raw(" " + " ".join(word.ljust(_WIDTH) for word in words).rstrip(" "))


def _raw(text: str) -> str:
    """Bytes that could not be decoded become those bytes again."""
    return UNDECODED.sub(lambda escape: chr(0xDC00 + int(escape[0][2:], 16)), text)


def _is_same(written: str, word: str) -> bool:
    try:
        return math.isclose(float(written), float(word), rel_tol=1e-9)
    except ValueError:
        return written.upper() == word.upper()
