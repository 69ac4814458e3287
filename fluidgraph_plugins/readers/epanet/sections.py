"""From the lines of an .inp file to the tokens of each section."""

import re
import unicodedata
from difflib import get_close_matches

from fluidgraph_core.language import _
from fluidgraph_plugins.advice import slip_in
from fluidgraph_plugins.interpreter import normal
from fluidgraph_plugins.readers.epanet.draft import Draft, Line, token_matches

Sections = dict[str, list[Line]]

_HYDRAULIC = (
    *("JUNCTIONS", "RESERVOIRS", "TANKS", "PIPES", "PUMPS", "VALVES", "DEMANDS", "EMITTERS", "LEAKAGE", "STATUS"),
    *("PATTERNS", "CURVES", "CONTROLS", "RULES", "OPTIONS", "TIMES"),
)
_READ = (*_HYDRAULIC, "TITLE", "TAGS", "COORDINATES", "VERTICES")
_SKIPPED = ("ENERGY", "QUALITY", "SOURCES", "REACTIONS", "MIXING", "REPORT", "ROUGHNESS", "LABELS", "BACKDROP", "END")
_OPENERS = frozenset("[［")
_CLEAR_LIKENESS = 0.75


def lines_of(text: str) -> list[str]:
    """Less the NULs and end marks with which old programs pad a file."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return (re.sub("[\0\x1a].*", "", text) if "\0" in text or "\x1a" in text else text).split("\n")


def split_sections(draft: Draft) -> Sections:
    """The rows of the sections that are read, however often and wherever each appears."""
    sections: Sections = {name: [] for name in _READ}
    section, rows = "", None
    for number, text in enumerate(draft.text, 1):
        data = text.partition(";")[0].lstrip()
        if not data:
            continue
        if data[0] in _OPENERS:
            if section == "END":
                _note_late_section(draft, number, data)
            else:
                section = _section(draft, Line(number, "", [data]))
                rows = sections.get(section)
                draft.headers.append((section, number))
        elif rows is not None:
            line = Line(number, section, data.split() if data.isascii() and '"' not in data else _tokens(data))
            if data.startswith("```") and section in _HYDRAULIC:
                draft.report("syntax_error", line, 0, _("This line is no row of the section."), slip_in(data) or "")
            else:
                rows.append(line)
    return sections


def _tokens(data: str) -> list[str]:
    return [quoted or bare for quoted, bare in (match.groups("") for match in token_matches(normal(data)))]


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
