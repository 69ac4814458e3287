"""The prompt and the rule sets, cut from the `fluidgraph` skill so that models are taught in one place."""

from importlib.resources import files

from fluidgraph_plugins.agent.domain import RuleSet

_PATTERNS = {
    "**One scenario.**": ("one-scenario", "a scenario, a what-if, the worst failures or a report is asked for"),
    "**Why a load failed.**": ("why-a-load-failed", "the question is about one load"),
    "**Comparing scenarios.**": ("comparing-scenarios", "the question is what changes"),
    "**The repair loop.**": ("repair-loop", "parse_network gave errors, or a parameter is missing"),
}


def core_rules() -> str:
    skill = _skill()
    return skill[skill.index("# FluidGraph") : skill.index("## Four patterns")].strip()


def rule_sets() -> list[RuleSet]:
    skill = _skill()
    starts = [skill.index(heading) for heading in _PATTERNS]
    ends = [*starts[1:], skill.index("\n## ", starts[-1])]
    return [
        RuleSet(name, trigger, skill[start:end].strip())
        for (name, trigger), start, end in zip(_PATTERNS.values(), starts, ends, strict=True)
    ]


def _skill() -> str:
    return files("fluidgraph_plugins.skills").joinpath("fluidgraph", "SKILL.md").read_text("utf-8")
