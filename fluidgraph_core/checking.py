"""Running the checks, so that one which crashes costs only its own findings."""

from fluidgraph_core.diagnostics import Diagnostic, internal_error, location_of
from fluidgraph_core.document import Document
from fluidgraph_core.registry import Registry
from fluidgraph_core.solved import Solved


def check_document(registry: Registry, document: Document) -> tuple[Diagnostic, ...]:
    found = list(document.parsed.diagnostics)
    for rule in registry.collect("validators").values():
        try:
            found += [document.diagnose(rule.name, rule.severity, problem) for problem in rule.check(document)]
        except Exception as error:
            found.append(internal_error(error, rule.name))
    return (*registry.failures, *sorted(found, key=lambda d: (d.line or 0, d.column or 0)))


def check_solved(registry: Registry, solved: Solved) -> tuple[Diagnostic, ...]:
    found = []
    for rule in registry.collect("result_checkers").values():
        try:
            found += [
                Diagnostic(rule.name, "warning", p.message, location_of(p.path), p.field, p.suggestion, p.context)
                for p in rule.check(solved)
            ]
        except Exception as error:
            found.append(internal_error(error, rule.name))
    return tuple(found)
