"""What a reviewer is shown of one model: each cause once, less what is waived or known."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import Factory, evolve, frozen

from fluidgraph_core import Diagnostic, Document, Engine, InputError, ModelChecker, Network, Validator
from fluidgraph_core.checks import Check
from fluidgraph_core.diagnostics import Deferred, internal_error
from fluidgraph_core.plugins import BUILTIN, CRASHES, file_order
from fluidgraph_plugins.audit.baseline import Known, key_of
from fluidgraph_plugins.audit.examining import UNSOLVED, Examination
from fluidgraph_plugins.audit.settings import Settings
from fluidgraph_plugins.audit.settings_file import read_settings
from fluidgraph_plugins.audit.waivers import Waivers
from fluidgraph_plugins.inspection.findings import Element, Finding, by_cause, completed

_MOST_ADVISED = 1000
"""To find the nearest name is slow, so past so many findings of a code it is no longer looked for."""
_MOST_TRACED = 50
"""To follow a cause takes a walk over the network, and so many of one code are no single slip."""


@frozen(eq=False)
class Review:
    file: str | None
    findings: Sequence[Diagnostic]
    settings: Settings = Factory(Settings)
    elements: Mapping[int, Sequence[Element]] = Factory(dict)
    """By the place of a finding among them."""
    network: Network | None = None
    is_valid: bool = False
    run_until: float | None = None
    """To when normal running was examined; 0 for a steady state, and None if it was not."""
    is_whole: bool = False
    """Whether every rule could do its work."""
    keys: Known = frozenset()
    """What a baseline of it would hold."""
    waived: int = 0
    known: int = 0
    matched_exceptions: frozenset[str] = frozenset()


def review(
    engine: Engine,
    document: Document,
    config: Path | Mapping[str, Any] | None,
    known: Known | None = frozenset(),
    *,
    file_only: bool = False,
    network: Network | None = None,
) -> Review:
    """`network` is that of the document, where it has been built already. With `known` None, all is taken as known."""
    try:
        density = document.rows["fluid"][0].values.get("density")
        settings = read_settings(engine.registry, config, density)
        examination = Examination(engine, settings, document)
    except InputError as error:
        return Review(document.file, error.diagnostics)
    except Exception as error:  # every rule would stop at the same spot
        return Review(document.file, [internal_error(error, "fluidgraph")])
    waivers = Waivers(engine.registry, settings, document)
    examination.check_file()
    for diagnostic in waivers.unknown_codes():
        examination.note(diagnostic)
    is_valid = examination.is_valid
    if not file_only:
        examination.check_model(network)
        examination.check_running()

    rules, run = examination.rules, examination.run
    standing = [f for f in examination.findings if rules[f].is_binding or not waivers.waive(f)]
    new = [f for f in standing if rules[f].is_binding or not (known is None or key_of(f) in known)]
    shown = by_cause(_less_symptoms(examination, new))
    worded = _worded(examination, waivers, shown)
    shown.sort(key=lambda f: (*(() if file_only else _rank(f, rules[f])), *file_order(worded[f], document.file)))
    first = [*examination.failures, *settings.diagnostics]
    return Review(
        document.file,
        [*first, *(worded[finding] for finding in shown)],
        settings,
        {place: finding.elements for place, finding in enumerate(shown, len(first))},
        examination.network,
        is_valid,
        float(run.times[-1]) if run else None,
        bool(run and run.is_complete and not first and engine.registry.selected is None),
        frozenset(key_of(finding) for finding in standing if not rules[finding].is_binding),
        len(examination.findings) - len(standing),
        len(standing) - len(new),
        frozenset(waivers.matched_exceptions()),
    )


def _less_symptoms(examination: Examination, findings: list[Finding]) -> list[Finding]:
    """Built-in warnings on running go to the finding that explains them, unless the project has asked for them."""
    run, rules, registry = examination.run, examination.rules, examination.registry
    if run is None:
        return findings
    chosen = examination.settings.rules
    built_in = {
        id(check)
        for kind, plugin, check in registry.checks()
        if plugin == BUILTIN and kind.startswith(("run", "result"))
    }
    unexplained: dict[str, dict[int, Finding]] = {}
    for finding in findings:
        if id(rules[finding]) in built_in and finding.code not in chosen and finding.elements:
            unexplained.setdefault(finding.code, {})[finding.elements[0].number_in(run.network)] = finding
    explained, asked = set(), Counter[str]()
    searched: set[tuple[str, object]] = set()
    for cause in sorted(findings, key=lambda finding: _rank(finding, rules[finding])):
        explains = rules[cause].explains
        if not (explains and cause.elements and cause.elements[0].kind) or cause in explained:
            continue
        asked[cause.code] += 1
        if not any(unexplained.values()) or (asked[cause.code] > _MOST_TRACED and id(rules[cause]) not in built_in):
            continue
        try:
            places = explains(run, cause.elements[0].number_in(run.network))
        except CRASHES as error:
            examination.failures.append(internal_error(error, cause.code))
            continue
        for code, there in places.items():
            search = code, there if isinstance(there, Hashable) else object()
            if code != cause.code and (among := unexplained.get(code)) and search not in searched:
                searched.add(search)
                few = there if isinstance(there, tuple) else list(among)
                cause.symptoms += [among.pop(element) for element in few if element in among and element in there]
        explained.update(cause.symptoms)
    return [finding for finding in findings if finding not in explained]


def _rank(finding: Finding, rule: Check) -> tuple[object, ...]:
    """Errors, then what can hardly be meant, then causes before effects, and those that explain most first."""
    stage = (
        0 if isinstance(rule, Validator) and finding.code != UNSOLVED else 1 if isinstance(rule, ModelChecker) else 2
    )
    priority = rule.priority if stage < 2 else 0
    return (
        finding.severity != "error",
        -priority,
        stage,
        finding.code != UNSOLVED,
        -rule.priority,
        -len(finding.symptoms),
    )


def _worded(examination: Examination, waivers: Waivers, findings: list[Finding]) -> dict[Finding, Diagnostic]:
    document, run, counts, worded = examination.document, examination.run, Counter[str](), {}
    clock_start = run.network.times.clock_start if run and len(run.times) > 1 else None
    for finding in findings:
        problem = completed(finding, clock_start)
        counts[finding.code] += 1
        if finding.worded:
            worded[finding] = evolve(finding.worded, severity=finding.severity, context=problem.context)
            continue
        if isinstance(problem, Deferred) and counts[finding.code] > _MOST_ADVISED:
            problem = evolve(problem, finish=lambda problem: problem)
        if not problem.path and finding.elements and (row := waivers.row_of(finding.elements[0])):
            problem = evolve(problem, path=row.path_of(problem.field) if problem.field else row.path)
        worded[finding] = document.diagnose(finding.code, finding.severity, problem)
    return worded
