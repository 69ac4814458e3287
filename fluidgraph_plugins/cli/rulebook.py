"""Every code that an engine's checks can give, with its docs."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from fluidgraph_core import Dimension, Key
from fluidgraph_core.checks import section_of
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.interpreter import UNITS
from fluidgraph_core.language import N_, _
from fluidgraph_core.plugins import BUILTIN, Registry
from fluidgraph_core.units import kilopascals, millimetres

_STAGES = {
    "validators": "file",
    "topology_checkers": "scenario",
    "model_checkers": "model",
    "result_checkers": "result",
    "run_checkers": "run",
}
"""What each kind of check looks at."""
_TITLES = {
    "error": N_("Errors"),
    "file": N_("Warnings"),
    "scenario": N_("Why a scenario is not solved"),
    "result": N_("Warnings about a result"),
    "model": N_("What an audit finds in the model"),
    "run": N_("What an audit finds in normal running"),
}


class RuleEntry(NamedTuple):
    code: str
    severity: Severity
    stage: str
    plugin: str
    docs: str
    """Markdown: a summary, then the sections Why, Example and Fix."""
    group: str | None
    by_default: bool
    parameters: Sequence[Key]

    @property
    def summary(self) -> str:
        return " ".join(self.docs.partition("\n\n")[0].split())

    def section(self, title: str) -> str:
        return section_of(self.docs, title)

    @property
    def page(self) -> str:
        """Its docs, with how it is chosen and its parameters."""
        lines = [_("Group: `{group}`.").format(group=self.group)] if self.group else []
        lines += [] if self.by_default else [_("It is off until it is selected.")]
        if self.parameters:
            lines += ["", _("| Parameter | Default | Meaning |"), "| --- | --- | --- |"]
            lines += [f"| `{key.name}` | {_default_of(key)} | {key.doc} |" for key in self.parameters]
        return "\n".join([self.docs, "", f"## {_('Settings')}", *lines]) if lines else self.docs

    def to_dict(self) -> dict[str, object]:
        parameters = [{"name": key.name, "default": _default_of(key), "doc": key.doc} for key in self.parameters]
        return {**self._asdict(), "parameters": parameters, "summary": self.summary}


def _default_of(key: Key) -> str:
    """As settings would state it."""
    if key.dimension is Dimension.PRESSURE and key.default:
        return kilopascals(key.default)
    if key.dimension is Dimension.LENGTH and 0 < (key.default or 0) < 1:
        return millimetres(key.default)
    if isinstance(key.default, float):
        return f"{key.default:g} {UNITS[key.dimension][0] if key.dimension in UNITS else ''}".strip()
    return json.dumps(key.default, ensure_ascii=False)


def rules_of(registry: Registry) -> list[RuleEntry]:
    """By code. Rules of different kinds may share one."""
    rules = (
        RuleEntry(c.name, c.severity, _STAGES[kind], plugin, c.docs, c.group, c.by_default, c.parameters)
        for kind, plugin, c in registry.checks()
    )
    return sorted(rules, key=lambda rule: (rule.code, rule.plugin == BUILTIN))


def by_title(rules: Collection[RuleEntry]) -> dict[str, list[RuleEntry]]:
    """The groups in which rules are listed."""
    places = ["error" if (rule.stage, rule.severity) == ("file", "error") else rule.stage for rule in rules]
    return {
        _(title): [r for r, own in zip(rules, places, strict=True) if own == place] for place, title in _TITLES.items()
    }
