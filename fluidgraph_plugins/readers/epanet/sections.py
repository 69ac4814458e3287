"""From the lines of an .inp file to the tokens of each section."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, pairwise

from attrs import Factory, frozen

from fluidgraph_core.language import _
from fluidgraph_plugins.advice import slip_in
from fluidgraph_plugins.readers.epanet.draft import Draft, Line

_HYDRAULIC = (
    *("JUNCTIONS", "RESERVOIRS", "TANKS", "PIPES", "PUMPS", "VALVES", "DEMANDS", "EMITTERS", "LEAKAGE", "STATUS"),
    *("PATTERNS", "CURVES", "CONTROLS", "RULES", "OPTIONS", "TIMES"),
)
_READ = (*_HYDRAULIC, "TITLE", "TAGS", "COORDINATES", "VERTICES")
_SKIPPED = ("ENERGY", "QUALITY", "SOURCES", "REACTIONS", "MIXING", "REPORT", "ROUGHNESS", "LABELS", "BACKDROP", "END")
_BREAKS = ("[", "［", "```")
"""What starts a header, or a pasted code fence."""
_CLEAR_LIKENESS = 0.75


def lines_of(text: str) -> list[str]:
    """Less the NULs and end marks with which old programs pad a file."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return (re.sub("[\0\x1a].*", "", text) if "\0" in text or "\x1a" in text else text).split("\n")


@frozen
class Section:
    """The rows under every header of one name. They are split as they are read, and not kept."""

    draft: Draft
    name: str
    spans: list[range] = Factory(list)

    def __iter__(self) -> Iterator[Line]:
        return self.draft.lines(self.name, chain.from_iterable(self.spans))

    def __bool__(self) -> bool:
        return any(True for _line in self)


Sections = dict[str, Section]


def split_sections(draft: Draft) -> Sections:
    """The sections that are read, however often and wherever each appears."""
    sections, section = {name: Section(draft, name) for name in _READ}, ""
    breaks = [number for number, text in enumerate(draft.text, 1) if text.lstrip().startswith(_BREAKS)]
    for number, following in pairwise([*breaks, len(draft.text) + 1]):
        data = draft.text[number - 1].partition(";")[0].lstrip()
        if data.startswith("`"):
            if section in _HYDRAULIC:
                message = _("This line is no row of the section.")
                draft.report("syntax_error", Line(number, section, [data]), 0, message, slip_in(data) or "")
        elif section == "END":
            _note_late_section(draft, number, data)
        else:
            section = _section(draft, Line(number, "", [data]))
            draft.headers.append((section, number))
        if section in sections:
            sections[section].spans.append(range(number + 1, following))
    return sections


def _name(header: str) -> str:
    return unicodedata.normalize("NFKC", header[1:]).partition("]")[0].strip().upper()


def _section(draft: Draft, header: Line) -> str:
    """A header's section. A misspelt one is read as what it resembles, lest its rows be missed everywhere else."""
    text, known = header.tokens[0].strip(), _READ + _SKIPPED
    name = _name(text)
    if text[0] == "[" and name in known:
        return name
    message = _("{header} is not a section of an EPANET file.").format(header=text)
    draft.report("unknown_table", header, 0, message, slip_in(text) or draft.guess(name, known))
    near = get_close_matches(name[:20], known, 1, _CLEAR_LIKENESS)
    draft.lost_a_section |= not near
    return "".join(near)


def _note_late_section(draft: Draft, number: int, header: str) -> None:
    if _name(header) in _HYDRAULIC:
        draft.skip(Line(number, "END", [f"[END] ... [{_name(header)}]"]))
