"""Rules on demand: the system prompt holds an index, and a tool loads the rest."""

from collections.abc import Sequence

from attrs import frozen

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_core.tools import Reply, Tool, argument, tool
from fluidgraph_plugins.agent.domain import RuleSet, Specialist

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
        parts.append("\n".join([heading, *(f"- {rules.name}: {rules.trigger}" for rules in specialist.rule_sets)]))
    return "\n\n".join(parts)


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
