"""The loop: think, call tools, observe, decide."""

import json
import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from threading import Event, Lock

from fluidgraph_core import InputError, speaking
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.agent.approval import Approver, reason_and_diff
from fluidgraph_plugins.agent.domain import Call, Domain, Exchange, Request, Setting
from fluidgraph_plugins.agent.events import AgentEvent, Kind, Listener
from fluidgraph_plugins.agent.grounding import ungrounded
from fluidgraph_plugins.agent.model import Message, Model, ModelError, OfflinePlanner, ToolCall, Turn
from fluidgraph_plugins.agent.outcome import Outcome, Status, StepRecord, conclude
from fluidgraph_plugins.agent.rules import LOAD_RULES, rules_loader, system_prompt

MOST_STEPS = 20
PAUSES = (0.5, 2.0)
"""Seconds before each further try of a model whose reply was of no use."""
LONGEST_INPUT = 200_000
_MEND = (
    "Your answer was not shown to the user. {objections} Call a tool if you need to, then give the whole answer again."
)


class Conversation:
    """A domain, a model and what has been said. `model` and `approve` may change between requests."""

    def __init__(
        self,
        domain: Domain,
        setting: Setting,
        model: Model | None = None,
        approve: Approver = lambda approval: False,
        listeners: Sequence[Listener] = (),
        most_steps: int = MOST_STEPS,
    ) -> None:
        self.model, self.approve = model or OfflinePlanner(), approve
        self._engine, self._listeners, self._most_steps = setting.engine, listeners, most_steps
        self._specialist = specialist = domain.start(setting)
        if specialist.rule_sets and not specialist.rules_tool:
            specialist.toolbox.tools[LOAD_RULES] = rules_loader(specialist.rule_sets)
        self._messages: list[Message] = [{"role": "system", "content": system_prompt(specialist)}]
        self._requests: list[Request] = []
        self._step, self._warned = 0, False
        self._closed, self._writing = Event(), Lock()

    def ask(self, text: str) -> Outcome:
        if len(text) > LONGEST_INPUT:
            message = _("The input is longer than {limit} characters.").format(limit=LONGEST_INPUT)
            raise InputError.of("input_too_large", message, _("Send one question or note at a time."))
        request = Request(text, tuple(self._requests))
        steps: list[StepRecord] = []
        with self._language_of(request):
            self._emit("model", self.model.label)
            if not self._requests:
                self._emit("system", self._messages[0]["content"])
            self._emit("input", text)
            self._requests.append(request)
            self._messages.append({"role": "user", "content": text})
            try:
                status, words = self._work(request, steps)
            except ModelError as error:
                status, words = "model_failed", str(error)
            except KeyboardInterrupt:
                status, words = "interrupted", ""
            finally:
                self._step = 0
            outcome = conclude(self._specialist, request, status, words, steps, self.model.label)
            request.answer = outcome.answer
            self._close_with(outcome.answer)
            self._emit("report", outcome.answer)
            self._emit("outcome", outcome.summary)
        return outcome

    def close(self) -> None:
        """From another thread: let a write that has begun finish, and allow no further one."""
        with self._writing:
            self._closed.set()

    def _work(self, request: Request, steps: list[StepRecord]) -> tuple[Status, str]:
        self._specialist.begin(request)
        objected = False
        while len(steps) < self._most_steps:
            self._step = len(steps) + 1
            turn = self._think(request)
            if turn.warning and not self._warned:
                self._warned = True
                self._emit("warning", turn.warning)
            if thought := "\n".join(filter(None, (turn.reasoning, turn.text if turn.calls else ""))):
                self._emit("thought", thought)
            steps.append(step := StepRecord(thought))
            self._messages.append(turn.message())
            if turn.calls:
                for call in turn.calls:
                    step.exchanges.append(self._exchange(request, call))
            elif not (objections := self._objections(request, turn.text)):
                return "answered", turn.text
            else:
                self._emit("warning", objections)
                if objected:
                    return "answer_withheld", ""
                objected = True
                self._messages.append({"role": "user", "content": _MEND.format(objections=objections)})
        return "step_limit", ""

    def _close_with(self, answer: str) -> None:
        """The model is to remember what the user was told, under the fields that its own answer came with."""
        if self._messages[-1]["role"] != "assistant" or "tool_calls" in self._messages[-1]:
            reasons = any("reasoning_content" in message for message in self._messages)  # then each message must
            self._messages.append(Turn(received={"reasoning_content": ""} if reasons else {}).message())
        self._messages[-1] = self._messages[-1] | {"content": answer}

    def _think(self, request: Request) -> Turn:
        pauses = iter(PAUSES)
        while not self._closed.is_set():
            try:
                turn = self.model.respond(self._messages, self._specialist, request)
                if not turn.text and not turn.calls:
                    raise ModelError(_("The model's reply was empty."))
            except ModelError as error:
                if not error.passing or (pause := next(pauses, None)) is None:
                    raise
                self._emit("warning", _("{cause} Trying again.").format(cause=error))
                self._closed.wait(pause)
            else:
                return turn
        raise KeyboardInterrupt

    def _exchange(self, request: Request, sent: ToolCall) -> Exchange:
        self._emit("call", f"{sent.name} {sent.arguments}")
        exchange = self._guarded(request, Call(sent.name, sent.parsed() or {}), sent.arguments)
        request.exchanges.append(exchange)
        reply = json.dumps(exchange.reply, ensure_ascii=False)
        self._messages.append({"role": "tool", "tool_call_id": sent.id, "content": reply})
        self._emit("reply", reply)
        return exchange

    def _guarded(self, request: Request, call: Call, arguments: str) -> Exchange:
        toolbox, approved = self._specialist.toolbox, None
        hazard = toolbox.hazard(call.tool, arguments)
        if isinstance(hazard, dict):
            return Exchange(call, hazard)
        try:
            self._specialist.check_call(request, call)
        except Exception as error:
            return Exchange(call, toolbox.failure(call.tool, error))
        if hazard and not (approved := self._approved(request, call, reason_and_diff(hazard))):
            message = sentences([_("The write was not approved, and nothing was written."), hazard.reason])
            advice = _("Do not try again. Say so in the answer.")
            refusal = InputError.of("approval_refused", message, advice, reason=hazard.reason)
            return Exchange(call, toolbox.failure(call.tool, refusal), approved)
        with self._writing if toolbox.tools[call.tool].risk == "write" else nullcontext():
            if self._closed.is_set():
                raise KeyboardInterrupt
            return Exchange(call, toolbox.call(call.tool, arguments), approved)

    def _approved(self, request: Request, call: Call, approval: str) -> bool:
        # One no holds for the whole request, so that a model cannot wear a person down.
        if any(each.approved is False and each.call.tool == call.tool for each in request.exchanges):
            return False
        self._emit("approval", approval)
        approved = self.approve(approval)
        self._emit("decision", _("Approved.") if approved else _("Not approved."))
        return approved

    def _objections(self, request: Request, answer: str) -> str:
        objections = list(self._specialist.check_answer(request, answer))
        if quantities := ungrounded(answer, request, self._specialist.units, self._specialist.topics):
            message = _("Neither a tool nor the user gave these quantities for what they are said of: {quantities}.")
            objections.append(message.format(quantities=listing(quantities)))
        return "\n".join(objections)

    def _language_of(self, request: Request) -> AbstractContextManager[object]:
        language = self._specialist.language(request) or ("zh" if _is_in_chinese(request) else None)
        known = {"en", *(catalog.language for catalog in self._engine.registry.collect("catalogs").values())}
        return speaking(language, self._engine) if language and language in known else nullcontext()

    def _emit(self, kind: Kind, text: str) -> None:
        for listen in self._listeners:
            listen(AgentEvent(kind, text, self._step))


def _is_in_chinese(request: Request) -> bool:
    """Not so an English conversation that names a Chinese id."""
    for each in reversed(request.conversation):
        prose = re.sub(r"(?m)^[ \t]*(?:\[|[\w.]+ *=).*", "", each.text)
        chinese, english = re.findall("[\u4e00-\u9fff]", prose), re.findall(r"\b[A-Z]?[a-z]{2,}\b", prose)
        if chinese or english:
            return len(chinese) > len(english)
    return False
