"""Running the checks, so that one which crashes costs only its own findings and a flood stays readable."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from attrs import evolve

from fluidgraph_core.diagnostics import Diagnostic, InputError, KeyPath, Problem, internal_error
from fluidgraph_core.document.document import Document, field_of
from fluidgraph_core.document.schema import location_of
from fluidgraph_core.language import _
from fluidgraph_core.plugins.registry import CRASHES, Registry
from fluidgraph_core.results.solved import Solved

MOST_ALIKE, MOST_OF_A_CODE = 20, 100
"""How many diagnostics of one code are listed: for one key, and in all. The rest are counted."""
MOST_COUNTED = 1000
"""A rule is not asked for more than this many further ones, so that a flood costs little time."""

_NEEDED = ("readers", "overlays", "keys", "validators", "topology_checkers", "solvers", "result_checkers")
"""While a plugin fails to supply one of these, no file is called valid."""


class _Listing:
    """The first diagnostics of each code. One more, at the first that is left out, counts the rest."""

    def __init__(self) -> None:
        self._listed: list[Diagnostic] = []
        self._counts: dict[object, int] = defaultdict(int)
        self._omitted: dict[str, int] = defaultdict(int)
        self._first_omitted: dict[str, Diagnostic] = {}

    def add(self, diagnostic: Diagnostic) -> None:
        code = diagnostic.code
        if self._is_full(code, diagnostic.field):
            self._first_omitted.setdefault(code, diagnostic)
            self._omitted[code] += 1
        else:
            self._counts[code] += 1
            self._counts[code, diagnostic.field] += 1
            self._listed.append(diagnostic)

    def worth_wording(self, code: str, problems: Iterable[Problem] | None) -> Iterator[Problem]:
        """The problems to `add`. The others are counted without being finished or located."""
        for problem in problems or ():
            if code not in self._omitted or not self._is_full(code, field_of(problem)):
                yield problem
            elif self._omitted[code] > MOST_COUNTED:
                return
            else:
                self._omitted[code] += 1

    def __iter__(self) -> Iterator[Diagnostic]:
        yield from self._listed
        for code, first in self._first_omitted.items():
            yield first if self._omitted[code] == 1 else _summary(first, self._omitted[code])

    def _is_full(self, code: str, field: str | None) -> bool:
        return self._counts[code, field] >= MOST_ALIKE or self._counts[code] >= MOST_OF_A_CODE


def _summary(first: Diagnostic, count: int) -> Diagnostic:
    if is_exact := count <= MOST_COUNTED:
        message = _("{count} more of this kind are not listed. The first of them is here.")
    else:
        message = _("Over {count} more of this kind are not listed. The first of them is here.")
    count = min(count, MOST_COUNTED)
    return evolve(
        first,
        message=message.format(count=count),
        suggestion=_("They may have one cause. Mend those that are listed and check again."),
        context={**first.context, "omitted": count, "count_is_exact": is_exact},
    )


def shortened(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The first of each code, and after them one that counts its others."""
    listing = _Listing()
    for diagnostic in diagnostics:
        listing.add(diagnostic)
    return list(listing)


def prepare_document(registry: Registry, document: Document) -> list[Diagnostic]:
    """Make it ready for the validators. Returns the plugins' failures; raises `InputError` if no rule can run."""
    failures = registry.failures(*_NEEDED)
    try:
        ignored = document.options.get("ignore", ())
    except Exception as error:  # every rule would stop at the same spot
        raise InputError([*failures, internal_error(error, "fluidgraph")]) from error
    warnings = registry.warning_codes() if ignored else ()  # which loads the rules of an audit too
    document.offered = {"solvers": registry.collect("solvers"), "warnings": warnings, "blocked": registry.blocked}
    return failures


def check_document(registry: Registry, document: Document) -> tuple[Diagnostic, ...]:
    try:
        failures = prepare_document(registry, document)
    except InputError as error:
        return error.diagnostics
    ignored = document.options.get("ignore", ())

    def wanted(code: str, severity: str, by_default: bool = True) -> bool:
        return severity == "error" or (registry.shows(code, by_default) and code not in ignored)

    listing = _Listing()
    for diagnostic in document.parsed.diagnostics:
        if wanted(diagnostic.code, diagnostic.severity):
            listing.add(diagnostic)
    for code, rule in registry.collect("validators").items():
        try:
            if wanted(code, rule.severity, rule.by_default):
                for problem in listing.worth_wording(code, without_repeats(rule.check(document), document)):
                    listing.add(document.diagnose(code, rule.severity, problem))
        except CRASHES as error:
            failures.append(registry.crash("validators", code, error))
    return (*failures, *sorted(listing, key=lambda d: file_order(d, document.file)))


def check_solved(registry: Registry, solved: Solved) -> tuple[Diagnostic, ...]:
    crashes, listing, ignored = [], _Listing(), solved.network.options.ignore
    for code, rule in registry.collect("result_checkers").items():
        try:
            if registry.shows(code, rule.by_default) and code not in ignored:
                for problem in listing.worth_wording(code, rule.check(solved)):
                    listing.add(warning_of(code, problem))
        except CRASHES as error:
            crashes.append(registry.crash("result_checkers", code, error))
    return (*crashes, *listing)


def warning_of(code: str, problem: Problem) -> Diagnostic:
    place, field = location_of(problem.path), field_of(problem)
    return Diagnostic(code, "warning", problem.message, place, field, problem.suggestion, problem.context)


def without_repeats(problems: Iterable[Problem] | None, document: Document) -> Iterator[Problem]:
    """Leave out what the reader has reported, and a fault in a default after the first element that shows it."""
    unread = {(d.file, d.line, d.column) for d in document.parsed.diagnostics if d.severity == "error"}
    seen: set[KeyPath] = set()
    for problem in problems or ():
        place = document.locate(problem.path) if unread else None
        if problem.path in seen or (place and (place.file, place.line, place.column) in unread):
            continue
        if problem.path[:1] == ("defaults",):
            seen.add(problem.path)
        yield problem


def file_order(diagnostic: Diagnostic, file: str | None) -> tuple[object, ...]:
    """File order, an imported file last. Plain data has no lines, so there the table and the row decide."""
    table, _bracket, rest = (diagnostic.location or "").partition("]][")
    row = rest.partition("]")[0]
    elsewhere = diagnostic.file if diagnostic.file != file else None
    return elsewhere or "", diagnostic.line or 0, diagnostic.column or 0, table, len(row), row
