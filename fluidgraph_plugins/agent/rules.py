"""Rules on demand: the system prompt holds an index, and a tool loads the rest."""

from collections.abc import Sequence

from attrs import frozen

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.tools import Reply, Tool, argument, tool
from fluidgraph_plugins.agent.domain import Request, RuleSet, Specialist

LOAD_RULES = "load_rules"
_CONDUCT = """\
Answer in the user's language. State only quantities that a tool returned or the user gave: you may convert units and \
round, but not calculate. Your answer is checked for this. When a call is refused, do not try another way round it."""


@frozen
class _Named:
    name: str = argument("A name from the index of rule sets.")


def system_prompt(specialist: Specialist) -> str:
    parts = [specialist.prompt.strip(), _CONDUCT]
    if specialist.rule_sets:
        heading = f"Rule sets. Load one with {specialist.rules_tool or LOAD_RULES} when its trigger applies:"
        parts.append("\n".join([heading, *map(_entry, specialist.rule_sets)]))
    return "\n\n".join(parts)


def _entry(rules: RuleSet) -> str:
    tools = f". It gives you the tools {', '.join(rules.tools)}" if rules.tools else ""
    return f"- {rules.name}: {rules.trigger}{tools}"


def tools_offered(specialist: Specialist, request: Request) -> list[Tool]:
    """All but those of the rule sets that are not loaded, and of which no tool was called."""
    calls = [exchange.call for each in request.conversation for exchange in each.exchanges]
    withheld = {
        name
        for rules in specialist.rule_sets
        if not any(
            call.tool in rules.tools or (call.tool, call.arguments.get("name")) == (LOAD_RULES, rules.name)
            for call in calls
        )
        for name in rules.tools
    }
    return [tool for name, tool in specialist.toolbox.tools.items() if name not in withheld]


def rules_loader(rule_sets: Sequence[RuleSet]) -> Tool:
    texts = {rules.name: rules.text for rules in rule_sets}

    @tool(_Named)
    def load_rules(context: object, given: _Named) -> Reply:
        """Load a rule set that the system prompt lists."""
        if given.name not in texts:
            message = _("There is no rule set '{name}'.").format(name=given.name)
            raise InputError.of("unknown_rules", message, _("Choose one of: {names}.").format(names=listing([*texts])))
        return Reply({"name": given.name, "rules": texts[given.name]})

    return load_rules
