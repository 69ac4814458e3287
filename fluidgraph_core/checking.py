"""Running the checks, so that one which crashes costs only its own findings and a flood stays readable."""

from collections import Counter
from collections.abc import Iterable, Iterator

from attrs import evolve

from fluidgraph_core.descriptors import Validator
from fluidgraph_core.diagnostics import Diagnostic, KeyPath, Problem, location_of
from fluidgraph_core.document import Document, field_of
from fluidgraph_core.language import _
from fluidgraph_core.registry import CRASHES, Registry
from fluidgraph_core.solved import Solved

MOST_ALIKE, MOST_OF_A_CODE = 20, 100
"""How many diagnostics of one code are listed: for one key, and in all. The rest are counted."""

_NEEDED = ("readers", "keys", "validators", "topology_checkers", "solvers", "result_checkers")
"""While a plugin fails to supply one of these, no file is called valid."""


class _Listing:
    """The first diagnostics of each code. One more, at the first that is left out, counts the rest."""

    def __init__(self) -> None:
        self._listed: list[Diagnostic] = []
        self._counts: Counter[object] = Counter()
        self._omitted: dict[str, int] = {}
        self._summaries: dict[str, Diagnostic] = {}

    def skips(self, code: str, field: str | None) -> bool:
        """Count a finding without its being worded or located, if it would not be listed anyway."""
        if code in self._omitted and self._is_full(code, field):
            self._omitted[code] += 1
            return True
        return False

    def add(self, diagnostic: Diagnostic) -> None:
        code = diagnostic.code
        if self._is_full(code, diagnostic.field):
            self._summaries.setdefault(code, diagnostic)
            self._omitted[code] = self._omitted.get(code, 0) + 1
        else:
            self._counts.update([code, (code, diagnostic.field)])
            self._listed.append(diagnostic)

    def __iter__(self) -> Iterator[Diagnostic]:
        yield from self._listed
        for code, first in self._summaries.items():
            if (count := self._omitted[code]) == 1:
                yield first
            else:
                message = _("{count} more of this kind are not listed; this is the first.").format(count=count)
                advice = _("They may have one cause. Mend those that are listed and check again.")
                yield evolve(first, message=message, suggestion=advice, context={**first.context, "omitted": count})

    def _is_full(self, code: str, field: str | None) -> bool:
        return self._counts[code, field] >= MOST_ALIKE or self._counts[code] >= MOST_OF_A_CODE


def check_document(registry: Registry, document: Document) -> tuple[Diagnostic, ...]:
    failures = registry.failures(*_NEEDED)
    solvers, warnings = registry.collect("solvers"), registry.warning_codes()
    document.offered = {"solvers": solvers, "warnings": warnings, "blocked": registry.blocked}
    ignored, listing = document.options.get("ignore", ()), _Listing()

    def wanted(code: str, severity: str) -> bool:
        return severity == "error" or (registry.shows(code) and code not in ignored)

    for diagnostic in document.parsed.diagnostics:
        if wanted(diagnostic.code, diagnostic.severity):
            listing.add(diagnostic)
    unread = {(d.file, d.line, d.column) for d in document.parsed.diagnostics if d.severity == "error"}
    rules: Iterable[Validator] = registry.collect("validators").values()
    for rule in rules:
        try:
            for problem in _once(rule.check(document) or ()) if wanted(rule.name, rule.severity) else ():
                if listing.skips(rule.name, field_of(problem)):
                    continue
                # What the reader could not read, it has reported itself.
                place = document.locate(problem.path) if unread else None
                if not place or (place.file, place.line, place.column) not in unread:
                    listing.add(document.diagnose(rule.name, rule.severity, problem))
        except CRASHES as error:
            failures.append(registry.crash("validators", rule.name, error))
    return (*failures, *sorted(listing, key=lambda d: _position(d, document.file)))


def check_solved(registry: Registry, solved: Solved) -> tuple[Diagnostic, ...]:
    crashes, listing = [], _Listing()
    for code, rule in registry.collect("result_checkers").items():
        try:
            if registry.shows(code) and code not in solved.network.options.ignore:
                for p in rule.check(solved) or ():
                    listing.add(
                        Diagnostic(code, "warning", p.message, location_of(p.path), p.field, p.suggestion, p.context)
                    )
        except CRASHES as error:
            crashes.append(registry.crash("result_checkers", code, error))
    return (*crashes, *listing)


def _once(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A fault in a default shows in every element that takes it, and is reported for the first."""
    seen: set[KeyPath] = set()
    for problem in problems:
        if problem.path and problem.path[0] == "defaults":
            if problem.path in seen:
                continue
            seen.add(problem.path)
        yield problem


def _position(diagnostic: Diagnostic, file: str | None) -> tuple[object, ...]:
    """File order, an imported file last. Plain data has no lines, so there the table and the row decide."""
    table, _bracket, rest = (diagnostic.location or "").partition("]][")
    row = rest.partition("]")[0]
    elsewhere = diagnostic.file if diagnostic.file != file else None
    return elsewhere or "", diagnostic.line or 0, diagnostic.column or 0, table, len(row), row
