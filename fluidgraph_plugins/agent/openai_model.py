"""Any OpenAI-compatible endpoint, through the official SDK."""

import json
import re
from collections.abc import Sequence
from typing import Any, cast

import openai

from fluidgraph_core.language import _
from fluidgraph_plugins.agent.domain import Request, Specialist
from fluidgraph_plugins.agent.endpoint import Endpoint
from fluidgraph_plugins.agent.model import Message, ModelError, ToolCall, Turn

_PASSING = (408, 409, 429)
_LONGEST_WAIT = 30.0
_QUOTED = 300
_REASONING = ("reasoning_content", "reasoning")
_THINKING = re.compile(r"\s*<think>(.*?)</think>", re.DOTALL)


class OpenAIModel:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._address = re.sub(r"(?<=//)[^/]*@|\?.*", "", endpoint.address)  # without credentials
        # The loop does the retrying, where the user can see it.
        self._client = openai.OpenAI(
            base_url=endpoint.address,
            api_key=endpoint.key,
            timeout=endpoint.timeout,
            max_retries=0,
        )

    @property
    def label(self) -> str:
        return self._endpoint.model

    def respond(self, messages: Sequence[Message], specialist: Specialist, request: Request) -> Turn:
        body = self._post(messages, specialist.toolbox.schemas("openai"))
        # The SDK validates nothing: a proxy's HTML page and an error object both arrive with status 200.
        try:
            choice = json.loads(body)["choices"][0]
            turn = _turn(choice["message"], f"call_{len(messages)}")
        except (ValueError, LookupError, TypeError, AttributeError):
            message = _("{address} did not send a chat completion: {body}")
            raise ModelError(message.format(address=self._address, body=self._quoted(body))) from None
        if choice.get("finish_reason") == "length" and not turn.calls:
            raise ModelError(_("The model's reply was cut off at its length limit."))
        return turn

    def _post(self, messages: Sequence[Message], tools: Any) -> str:
        endpoint = self._endpoint
        try:
            return self._client.chat.completions.with_raw_response.create(
                model=endpoint.model, messages=cast(Any, messages), tools=tools, extra_body=endpoint.options
            ).text
        except openai.APITimeoutError:
            message = _("{address} did not answer within {seconds} s.")
            raise ModelError(message.format(address=self._address, seconds=f"{endpoint.timeout:g}")) from None
        except openai.APIStatusError as error:
            status, wait = error.status_code, error.response.headers.get("retry-after", "")
            message = _("{address} answered with HTTP {status}: {body}")
            raise ModelError(
                message.format(address=self._address, status=status, body=self._quoted(error.response.text)),
                passing=status in _PASSING or status >= 500,
                wait=min(float(wait), _LONGEST_WAIT) if wait.isdecimal() else None,
            ) from None
        except openai.OpenAIError:
            raise ModelError(_("{address} cannot be reached.").format(address=self._address)) from None

    def _quoted(self, body: str) -> str:
        """Servers repeat a key that they reject."""
        return " ".join(body.replace(self._endpoint.key, "***").split())[:_QUOTED]


def _turn(message: dict[str, Any], id_stem: str) -> Turn:
    content = message.get("content") or message.get("refusal") or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    extras = {name: message[name] for name in _REASONING if isinstance(message.get(name), str)}
    reasoning = next(iter(extras.values()), "")
    if thinking := _THINKING.match(text):
        reasoning, text = thinking[1], text[thinking.end() :]
    calls: dict[str, ToolCall] = {}
    for call in message.get("tool_calls") or ():
        id = str(call["id"]) if call.get("id") and call["id"] not in calls else f"{id_stem}_{len(calls)}"
        arguments = call["function"].get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        calls[id] = ToolCall(id, str(call["function"].get("name")), arguments)
    return Turn(text.strip(), list(calls.values()), reasoning.strip(), extras)
