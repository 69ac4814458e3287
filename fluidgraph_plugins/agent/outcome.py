"""How a request ended, and the final report."""

from collections.abc import Sequence
from typing import Any, Literal

from attrs import Factory, asdict, frozen

from fluidgraph_core.language import N_, _
from fluidgraph_plugins.agent.domain import Exchange, Request, Specialist

Status = Literal["answered", "answer_withheld", "step_limit", "model_failed", "interrupted"]

_SUMMARIES: dict[Status, str] = {
    "answered": N_("Answered."),
    "answer_withheld": N_("The model's answer failed the checks twice, so it is not shown."),
    "step_limit": N_("The step limit was reached before an answer."),
    "model_failed": N_("The model failed, so there is no answer."),
    "interrupted": N_("Interrupted before an answer."),
}


@frozen
class StepRecord:
    thought: str
    exchanges: list[Exchange] = Factory(list)

    def to_dict(self) -> dict[str, Any]:
        calls = [
            {
                "tool": each.call.tool,
                "arguments": each.call.arguments,
                "ok": each.reply["ok"],
                "errors": [error["code"] for error in each.reply["errors"]],
                "approved": each.approved,
            }
            for each in self.exchanges
        ]
        return {"thought": self.thought, "calls": calls}


@frozen
class Outcome:
    status: Status
    answer: str
    steps: Sequence[StepRecord]
    orders: list[str]
    """The paths written."""
    findings: dict[str, Any]
    model: str

    @property
    def summary(self) -> str:
        return _(_SUMMARIES[self.status])

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, recurse=False) | {"steps": [step.to_dict() for step in self.steps]}


def conclude(
    specialist: Specialist, request: Request, status: Status, words: str, steps: Sequence[StepRecord], model: str
) -> Outcome:
    """Build the report. What was and was not written is stated here, whatever the model claims."""
    parts = [words] if status == "answered" else [_(_SUMMARIES[status]), words]
    if status in ("answer_withheld", "step_limit") and (explanation := specialist.explanation(request)):
        parts += [_("This is what the tools found:"), explanation]
    parts += [notice for notice in specialist.notices(request) if not any(notice in part for part in parts)]
    writers = [name for name, tool in specialist.toolbox.tools.items() if tool.risk == "write"]
    paths = dict.fromkeys(str(data["path"]) for name in writers for data in request.results(name) if data.get("path"))
    parts += [_("Written: {path}").format(path=path) for path in paths]
    if any(each.approved is False for each in request.exchanges):
        parts.append(_("A high-risk write was not approved, so that file was not written."))
    elif writers and not paths:
        parts.append(_("No file was written."))
    return Outcome(status, "\n".join(filter(None, parts)), steps, list(paths), specialist.findings(request), model)
