"""What the loop asks of a model, and the offline planner in that role."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from attrs import Factory, frozen

from fluidgraph_core.language import _
from fluidgraph_plugins.agent.domain import Plan, Request, Specialist

Message = dict[str, Any]
"""A chat message in OpenAI's shape."""


@frozen
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON text, if the model got it right."""
    received: Mapping[str, Any] = Factory(dict)

    def parsed(self) -> dict[str, Any] | None:
        try:
            arguments = json.loads(self.arguments.strip() or "{}")
            json.dumps(arguments, allow_nan=False)  # Python reads NaN, which is not JSON
        except (ValueError, RecursionError):
            return None
        return arguments if isinstance(arguments, dict) else None

    def message(self) -> Message:
        # Servers refuse a history that holds broken JSON, so it is not sent back.
        function = {"name": self.name, "arguments": self.arguments if self.parsed() else "{}"}
        function = self.received.get("function", {}) | function
        return {**self.received, "id": self.id, "type": "function", "function": function}


@frozen
class Turn:
    """A model's reply. Without calls, its text is the answer."""

    text: str = ""
    calls: Sequence[ToolCall] = ()
    reasoning: str = ""
    received: Mapping[str, Any] = Factory(dict)
    """The message as it came. Providers sign their reasoning in fields of their own, and want them all back."""
    warning: str | None = None
    """Why it may not be trusted."""

    def message(self) -> Message:
        message = {"content": self.text, **self.received, "role": "assistant"}
        message["tool_calls"] = [call.message() for call in self.calls]
        return {name: value for name, value in message.items() if value or name != "tool_calls"}


class ModelError(Exception):
    def __init__(self, message: str, passing: bool = True) -> None:
        """`passing` says that another try may succeed."""
        super().__init__(message)
        self.passing = passing


class Model(Protocol):
    @property
    def label(self) -> str: ...

    def respond(self, messages: Sequence[Message], specialist: Specialist, request: Request) -> Turn:
        """Raises `ModelError`."""


class OfflinePlanner:
    """Plays the model's part with the domain's own plan."""

    def __init__(self) -> None:
        self._request: Request | None = None
        self._plan: Plan
        self._answer: str | None = None

    @property
    def label(self) -> str:
        return _("offline planner (no language model)")

    def respond(self, messages: Sequence[Message], specialist: Specialist, request: Request) -> Turn:
        if request is not self._request:
            self._request, self._plan, self._answer = request, specialist.plan(request), None
        if self._answer is None:
            try:
                step = self._plan.send(request.exchanges[-1].reply) if request.exchanges else next(self._plan)
            except StopIteration as end:
                self._answer = str(end.value)
            else:
                arguments = json.dumps(dict(step.call.arguments), ensure_ascii=False)
                return Turn(step.thought, [ToolCall(f"call_{len(messages)}", step.call.tool, arguments)])
        return Turn(self._answer)
