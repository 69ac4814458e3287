"""Every code that an engine's checks can give, with its docs."""

from collections.abc import Collection
from typing import NamedTuple

from fluidgraph_core.descriptors import section_of
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.language import N_, _
from fluidgraph_core.plugins import Registry

_STAGES = {"validators": "file", "topology_checkers": "scenario", "result_checkers": "result"}
"""What each kind of check looks at."""
_TITLES = {
    ("file", "error"): N_("Errors"),
    ("file", "warning"): N_("Warnings"),
    ("scenario", "warning"): N_("Why a scenario is not solved"),
    ("result", "warning"): N_("Warnings about a result"),
}


class Rule(NamedTuple):
    code: str
    severity: Severity
    stage: str
    plugin: str
    docs: str
    """Markdown: a summary, then the sections Why, Example and Fix."""

    @property
    def summary(self) -> str:
        return " ".join(self.docs.partition("\n\n")[0].split())

    def section(self, title: str) -> str:
        return section_of(self.docs, title)


def rules_of(registry: Registry) -> dict[str, Rule]:
    rules = [
        Rule(code, getattr(check, "severity", "warning"), stage, registry.providers[kind, code], check.docs)
        for kind, stage in _STAGES.items()
        for code, check in registry.collect(kind).items()
    ]
    return {rule.code: rule for rule in sorted(rules)}


def by_title(rules: Collection[Rule]) -> dict[str, list[Rule]]:
    """The groups in which rules are listed."""
    return {_(title): [r for r in rules if (r.stage, r.severity) == group] for group, title in _TITLES.items()}
