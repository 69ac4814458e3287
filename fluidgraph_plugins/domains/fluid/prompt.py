"""The prompt and the rule sets, cut from the `fluidgraph` skill so that models are taught in one place."""

import re
from importlib.resources import files

from fluidgraph_plugins.agent.domain import RuleSet

_PATTERNS = {
    "One scenario": ("one-scenario", "a scenario, a what-if or a report is asked for"),
    "Why a load failed": ("why-a-load-failed", "the question is about one load"),
    "Comparing scenarios": ("comparing-scenarios", "the question is what changes"),
    "The repair loop": ("repair-loop", "parse_network gave errors, or a parameter is missing"),
    "Choosing a study": ("studies", "the question is about time, the worst failures, N+1, shutdowns, risk or fire"),
}


def prompt_and_rule_sets() -> tuple[str, list[RuleSet]]:
    skill = files("fluidgraph_plugins.skills").joinpath("fluidgraph", "SKILL.md").read_text("utf-8")
    parts = re.split(rf"(?m)^(?:\*\*|## )({'|'.join(_PATTERNS)}|From a shell)\b(?:\.\*\*)?", skill)
    texts = dict(zip(parts[1::2], parts[2::2], strict=True))
    core = skill[skill.index("# FluidGraph") : skill.index("## Four patterns")].strip()
    return core, [RuleSet(*_PATTERNS[title], texts[title].strip()) for title in _PATTERNS]
