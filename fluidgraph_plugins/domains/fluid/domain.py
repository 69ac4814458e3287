"""The fluid domain's prompt, rule sets and checks."""

import re
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from attrs import evolve

from fluidgraph_core.language import N_, _
from fluidgraph_plugins.agent.domain import Call, Domain, Plan, Request, RuleSet, Setting, Specialist, Topic
from fluidgraph_plugins.domains.fluid import accounts
from fluidgraph_plugins.domains.fluid.guesses import Guesses
from fluidgraph_plugins.domains.fluid.parameters import split_pasted
from fluidgraph_plugins.domains.fluid.planner import PATH, Planner
from fluidgraph_plugins.tools.runtime.studies import tool_for
from fluidgraph_plugins.tools.runtime.workspace import Workspace

_PATTERNS = {
    "One scenario": ("one-scenario", "a scenario, a what-if or a report is asked for"),
    "Why a load failed": ("why-a-load-failed", "the question is about one load"),
    "Comparing scenarios": ("comparing-scenarios", "the question is what changes"),
    "The repair loop": ("repair-loop", "parse_network gave errors, or a parameter is missing"),
    "Choosing a study": (
        "studies",
        "it is about time, the worst failures, what to do, N+1, shutdowns, risk, budgets, fire or a model's faults",
    ),
}
_FINDINGS = (
    *("scenario_id", "failed", "status_counts", "load_id", "status", "isolation_point", "worsened", "improved"),
    *("first_harm", "undelivered_volume", "safe_duration", "n_plus_1_counts", "harmful_cases"),
)
_UNITS = {
    **dict.fromkeys(("pressure", "loss"), "Pa"),
    **dict.fromkeys(("flow", "outflow", "supply_limit"), "m3/s"),
    **dict.fromkeys(("head", "elevation", "length", "diameter", "level", "levels", "roughness"), "m"),
    **dict.fromkeys(("time", "times", "start", "duration", "until", "first_harm", "first_out", "empty_at"), "s"),
    **dict.fromkeys(("low_pressure", "low_flow", "id", "ids"), ""),
    "velocity": "m/s",
    "density": "kg/m3",
    "volume": "m3",
    "hours": "h",
    "residual": "Pa",
    "keep": "Pa",
}
_FAILS = r"(?: is| has)? ?(?:fail|burst|break|closed|shut|trip|out\b|故障|失效|关闭|爆管|停运)"
_CONTRAST = r"(?i)\b(?:from|than|vs|versus|against|compared|instead|was|normally|usual|before)\b|→|[从由比原]|正常时"
_TOPICS = (
    Topic(("load_id", "node_id"), kinds=("node ", "load ", "junction ", "tank ", "hydrant ", "节点")),
    Topic(("link_id",), f"{{}}(?!{_FAILS})", kinds=("link ", "pipe ", "pump ", "valve ", "管道")),
    Topic(("scenario_id",), r"(?:(?<=[Ii]n )|(?<=cenario )){}|{}(?= scenario|场景|工况)", unless=_CONTRAST),
    Topic(("failed",), f"{{}}(?={_FAILS})", kinds=("link ", "pipe ", "pump ", "valve "), unless=_CONTRAST),
)


class FluidSpecialist(Specialist):
    units = _UNITS
    topics = _TOPICS

    def __init__(self, setting: Setting) -> None:
        if setting.file and not setting.file.is_file():
            setting.engine.read(setting.file)  # raises the reader's own account of what is wrong
        named = [setting.file] if setting.file else []
        # The named file counts as an allowed place, so that it, and nothing beside it, can be read for a repair.
        workspace = Workspace(setting.engine, allow=[*setting.allow, *named], typed=named)
        self.toolbox, self._has_network = workspace.toolbox(), bool(named)
        self._planner, self._guesses = Planner(workspace, setting), Guesses(workspace.sandbox, setting)
        self.prompt, self.rule_sets = _prompt_and_rule_sets()
        of_studies = {
            "compare_options",
            *(tool_for(each).name for each in setting.engine.registry.collect("studies").values()),
        }
        studies = [name for name in self.toolbox.tools if name in of_studies]
        self.rule_sets = [evolve(each, tools=studies) if each.name == "studies" else each for each in self.rule_sets]
        if setting.file:
            arguments = {"path": str(setting.file), **setting.reading}
            self.prompt += f"\n\nThe user's network. Begin with parse_network and these arguments: {arguments}"

    def plan(self, request: Request) -> Plan:
        return self._planner.plan(request)

    def explanation(self, request: Request) -> str:
        solved = [each for each in request.exchanges if each.reply["ok"] and each.call.tool != "parse_network"]
        told = "\n".join(dict.fromkeys(filter(None, map(accounts.account, solved))))
        return told or "\n".join(map(accounts.account, request.exchanges[-1:]))

    def findings(self, request: Request) -> dict[str, Any]:
        results = [
            {"tool": each.call.tool} | {key: each.reply["data"][key] for key in _FINDINGS if key in each.reply["data"]}
            for each in request.exchanges
            if each.reply["ok"]
        ]
        return {
            "results": [result for result in results if len(result) > 1],
            "placeholders": self._guesses.placeholders,
        }

    def check_call(self, request: Request, call: Call) -> None:
        self._guesses.check(request, call)

    def notices(self, request: Request) -> Iterator[str]:
        if self._has_network and not any(each.exchanges for each in request.conversation):
            yield _("No tool has looked at the network, so nothing here comes from the solver.")
        for placeholder in self._guesses.placeholders:
            yield _("Placeholder, not a measured value: {parameter}. The results rest on it.").format(
                parameter=placeholder
            )
        yield from self._guesses.open_questions(request)


def _prompt_and_rule_sets() -> tuple[str, list[RuleSet]]:
    """Cut from the `fluidgraph` skill, so that models are taught in one place."""
    skill = files("fluidgraph_plugins.skills").joinpath("fluidgraph", "SKILL.md").read_text("utf-8")
    parts = re.split(rf"(?m)^(?:\*\*|## )({'|'.join(_PATTERNS)}|From a shell)\b(?:\.\*\*)?", skill)
    texts = dict(zip(parts[1::2], parts[2::2], strict=True))
    core = skill[skill.index("# FluidGraph") : skill.index("## Four patterns")].strip()
    return core, [RuleSet(*_PATTERNS[title], texts[title].strip()) for title in _PATTERNS]


def _has_a_network(setting: Setting, text: str) -> bool:
    return bool(setting.file or setting.allow or PATH.search(text) or split_pasted(text)[1])


DOMAIN = Domain(
    "fluid", N_("Which loads of a pipe network lose service, and why."), FluidSpecialist, recognises=_has_a_network
)
