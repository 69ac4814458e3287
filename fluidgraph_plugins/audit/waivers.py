"""Where a rule does not apply: a comment on a row, or an exception in the settings."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from attrs import frozen

from fluidgraph_core import Diagnostic, Document, Place
from fluidgraph_core.document import Row
from fluidgraph_core.language import _
from fluidgraph_core.plugins import Registry
from fluidgraph_core.suggestions import did_you_mean, nearest
from fluidgraph_plugins.audit.settings import Settings
from fluidgraph_plugins.inspection.findings import Element, Finding

UNMATCHED = "unmatched_waiver"

_MARK = re.compile(rb"(?i)fluidgraph[ \t]*:")
_WAIVER = re.compile(
    r"(?i)[;#][^\n]{0,500}?\bfluidgraph[ \t]*:[ \t]*ignore\b[ \t:=\[]*(\w+(?:[ \t]*,[ \t]*\w+|[ \t]+\w+_\w+)*)?"
)
_Line = tuple[str | None, int]


@frozen
class _Comment:
    place: Place
    names: list[str]
    line: int
    """That to which it applies."""


class Waivers:
    def __init__(self, registry: Registry, settings: Settings, document: Document) -> None:
        self._registry, self._settings, self._document = registry, settings, document
        contents = document.provenance.contents if document.provenance else {}
        self._comments = [comment for file, content in contents.items() for comment in _comments(file, content)]
        self._by_line: dict[_Line, set[str]] = defaultdict(set)
        self._by_row: dict[Row, set[str]] = defaultdict(set)
        self._codes = cache(registry.warning_codes)
        for comment in self._comments:
            codes = {code for name in comment.names for code in self._codes(name)}
            self._by_line[comment.place.file, comment.line] |= codes
            if row := self._row_at((comment.place.file, comment.line)):
                self._by_row[row] |= codes
        self._commented = set[str]().union(*self._by_line.values())

    def waive(self, finding: Finding) -> bool:
        """Whether it is waived at its culprit, or at the line that it points to."""
        code = finding.code
        if finding.elements and self._is_waived(code, finding.elements[0]):
            return True
        if code not in self._commented:
            return False
        place = finding.worded or self._document.locate(finding.problem.path)
        line = (place.file or self._document.file, place.line or 0) if place else (None, 0)
        return code in self._by_line.get(line, ()) or code in self._by_row.get(self._row_at(line), ())  # type: ignore[arg-type]

    def row_of(self, element: Element) -> Row | None:
        references = self._document.references
        return (references.nodes if element.kind == "node" else references.links).get(element.id)

    def unknown_codes(self) -> Iterator[Diagnostic]:
        for comment in self._comments:
            for name in comment.names or [""]:
                if not (name and (self._codes(name) or name in self._registry.blocked)):
                    near = nearest(name, self._codes(None)) if name else []
                    message = _("'{name}' is not the code of a warning, so nothing is ignored.").format(name=name)
                    advice = (
                        did_you_mean(near)
                        if near
                        else _("`fluidgraph rules` lists the warnings. Errors cannot be ignored.")
                    )
                    yield unmatched(
                        message if name else _("The comment names no rule, so nothing is ignored."),
                        advice,
                        comment.place,
                    )

    def matched_exceptions(self) -> set[str]:
        """The settings' exceptions that name an element of this network."""
        wanted = {name for rule in self._settings.rules.values() for name in rule.exceptions}
        rows = (*self._document.nodes, *self._document.links) if wanted else ()
        return wanted.intersection(name for row in rows for name in _names(row))

    def _is_waived(self, code: str, element: Element) -> bool:
        exceptions = self._settings.of(code).exceptions
        if not (exceptions or code in self._commented) or (row := self.row_of(element)) is None:
            return False
        return code in self._by_row.get(row, ()) or not exceptions.keys().isdisjoint(_names(row))

    @cached_property
    def _rows(self) -> dict[str | None, list[tuple[int, Row]]]:
        """By file: the rows that a rule can point to, by their first lines."""
        document, rows = self._document, defaultdict(list)
        for row in (*document.nodes, *document.links, *document.rows["controls"], *document.rows["rules"]):
            if place := document.locate(row.path):
                rows[place.file or document.file].append((place.line, row))
        return {file: sorted(own, key=lambda pair: pair[0]) for file, own in rows.items()}

    def _row_at(self, line: _Line) -> Row | None:
        file, number = line
        rows = self._rows.get(file, [])
        if not (after := bisect(rows, number, key=lambda pair: pair[0])):
            return None
        first, row = rows[after - 1]
        places = (self._document.locate((*row.path, key)) for key in row.raw)
        return row if first == number or any(place and place.line == number for place in places) else None


def unmatched(message: str, advice: str, place: Place | None) -> Diagnostic:
    where = (place.line, place.column, place.file, place.text) if place else ()
    return Diagnostic(UNMATCHED, "warning", message, None, None, advice, {"elements": []}, *where)


def _names(row: Row) -> tuple[str, ...]:
    """All by which an exception can name an element."""
    kind, tag = "node" if row.path[0] == "nodes" else "link", row.values.get("attributes", {}).get("tag")
    return row.name, f"{kind}:{row.name}", *([f"tag:{tag}"] if tag else ())


def _comments(file: str | None, content: bytes | str) -> Iterator[_Comment]:
    """One on a line of its own applies to the line below it or, if that is blank, to the line above."""
    content = content.encode(errors="replace") if isinstance(content, str) else content
    if not _MARK.search(content):
        return
    lines, waiting, last = [line.decode(errors="replace").lstrip("\ufeff") for line in content.splitlines()], [], 0
    for number, text in enumerate([*lines, ""], 1):
        if "fluidgraph" in text.lower() and (match := _WAIVER.search(text)):
            waiting.append((Place(number, match.start() + 1, text[:2000], file), re.findall(r"\w+", match[1] or "")))
        if not text.lstrip().startswith((";", "#")):
            last = number if text.strip() else last
            yield from (_Comment(place, names, last) for place, names in waiting)
            waiting = []
