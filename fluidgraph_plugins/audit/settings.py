"""A project's choice of rules, and its values for their parameters."""

from collections.abc import Mapping
from typing import Any

from attrs import Factory, frozen

from fluidgraph_core import Diagnostic, Place
from fluidgraph_core.checks import Check
from fluidgraph_core.diagnostics import Severity
from fluidgraph_core.plugins import Registry


@frozen
class RuleSettings:
    arguments: Mapping[str, Any] = Factory(dict)
    severity: Severity | None = None
    exceptions: Mapping[str, Place | None] = Factory(dict)
    """Ids and tags, each with where it is written."""


_NONE = RuleSettings()


@frozen
class Settings:
    file: str | None = None
    chosen: Mapping[str, bool] = Factory(dict)
    """By code: whether it is selected or ignored."""
    rules: Mapping[str, RuleSettings] = Factory(dict)
    diagnostics: tuple[Diagnostic, ...] = ()
    """What is wrong with them. The rest still applies."""

    def of(self, code: str) -> RuleSettings:
        return self.rules.get(code, _NONE)

    def wants(self, rule: Check, registry: Registry) -> bool:
        """The engine's own choice, which is the command line's, goes before the project's."""
        return rule.is_binding or registry.shows(rule.name, self.chosen.get(rule.name, rule.by_default))

    def severity(self, rule: Check) -> Severity:
        return self.of(rule.name).severity or rule.severity
