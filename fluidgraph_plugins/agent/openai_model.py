"""Any OpenAI-compatible endpoint, through the official SDK, which also retries and waits as a server asks."""

import asyncio
import json
import re
from collections.abc import Sequence
from typing import Any, cast
from urllib.parse import parse_qsl

import httpx2
import openai
from attrs import evolve

from fluidgraph_core.language import _
from fluidgraph_plugins.agent.domain import Request, Specialist
from fluidgraph_plugins.agent.endpoint import Endpoint
from fluidgraph_plugins.agent.model import Message, ModelError, ToolCall, Turn
from fluidgraph_plugins.agent.rules import tools_offered
from fluidgraph_plugins.tools.runtime.schemas import for_any_endpoint

_QUOTED = 300
_MOST_CHARACTERS_A_TOKEN = 6
"""Prose has about four, and JSON fewer."""
_NORMAL_FINISHES = ("stop", "tool_calls", "end_turn", "eos")
_UNPARSED_CALL = re.compile(r"<[|｜/]?(?:tool[_▁]call|function[=_]|DSML)|\[TOOL_CALLS\]")


class _Client(openai.DefaultAsyncHttpxClient):
    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        """The usual time-out is for each read, so a server that trickles bytes would never reach it."""
        try:
            async with asyncio.timeout(self.timeout.read):
                return await super().send(request, **options)
        except TimeoutError:
            raise httpx2.ReadTimeout("", request=request) from None


class OpenAIModel:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self.label = endpoint, endpoint.model
        self._address = re.sub(r"(?<=//)[^/]*@|\?.*", "", endpoint.address)  # without credentials

    def respond(self, messages: Sequence[Message], specialist: Specialist, request: Request) -> Turn:
        tools = for_any_endpoint(tools_offered(specialist, request))
        try:
            body = asyncio.run(self._post(messages, tools))
        except openai.OpenAIError as error:
            raise ModelError(self._cause(error), passing=False) from None
        # The SDK validates nothing: a proxy's HTML page and an error object both arrive with status 200.
        try:
            choice = json.loads(body)["choices"][0]
            turn, finish = _turn(choice["message"], f"call_{len(messages)}"), (choice.get("finish_reason") or "stop")
        except (ValueError, LookupError, TypeError, AttributeError):
            message = _("{address} did not send a chat completion: {body}")
            raise ModelError(message.format(address=self._address, body=self._quoted(body))) from None
        finish = "error" if choice.get("error") else "refusal" if choice["message"].get("refusal") else str(finish)
        if finish.lower() not in _NORMAL_FINISHES and not (finish == "length" and turn.calls):  # those are checked
            raise ModelError(
                _("The model's reply did not finish normally: {cause}.").format(cause=self._quoted(finish))
            )
        if not turn.calls and _UNPARSED_CALL.search(turn.text):
            raise ModelError(_("The model wrote a tool call as text. The server may need tool calling turned on."))
        return evolve(turn, warning=_cut_prompt(messages, tools, json.loads(body).get("usage")))

    async def _post(self, messages: Sequence[Message], tools: Any) -> str:
        endpoint = self._endpoint
        address, _mark, query = endpoint.address.partition("?")
        async with openai.AsyncOpenAI(
            base_url=address,
            default_query=dict(parse_qsl(query, keep_blank_values=True)),
            api_key=endpoint.key,
            http_client=_Client(timeout=endpoint.timeout),
        ) as client:
            response = await client.chat.completions.with_raw_response.create(
                model=endpoint.model, messages=cast(Any, messages), tools=tools, extra_body=endpoint.options
            )
            return response.text

    def _cause(self, error: openai.OpenAIError) -> str:
        if isinstance(error, openai.APITimeoutError):
            message = _("{address} did not answer within {seconds} s.")
            return message.format(address=self._address, seconds=f"{self._endpoint.timeout:g}")
        if isinstance(error, openai.APIStatusError):
            message = _("{address} answered with HTTP {status}: {body}")
            body = self._quoted(error.response.text)
            return message.format(address=self._address, status=error.status_code, body=body)
        return _("{address} cannot be reached.").format(address=self._address)

    def _quoted(self, body: str) -> str:
        """Servers repeat a key that they reject."""
        return " ".join(body.replace(self._endpoint.key, "***").split())[:_QUOTED]


def _cut_prompt(messages: Sequence[Message], tools: Any, usage: Any) -> str | None:
    """A local server may drop, in silence, what does not fit its context. Only its count of tokens shows that."""
    tokens = usage.get("prompt_tokens") if isinstance(usage, dict) else None
    sent = sum(len(str(message.get("content") or "")) for message in messages if message["role"] != "assistant")
    sent += len(json.dumps(tools, ensure_ascii=False, separators=(",", ":")))
    if type(tokens) is not int or not 0 < tokens * _MOST_CHARACTERS_A_TOKEN < sent:
        return None
    return _(
        "The server counted only {tokens:,} tokens for {characters:,} characters, so it seems to have cut the prompt. "
        "Give the model a context of at least 32,768 tokens."
    ).format(tokens=tokens, characters=sent)


def _turn(message: Message, id_stem: str) -> Turn:
    content = message.get("content") or ""
    text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    thinking, _end, text = text.rpartition("</think>")  # a chat template may have opened it
    text, _start, unfinished = text.partition("<think>")
    thoughts = (message.get("reasoning_content"), message.get("reasoning"), thinking.replace("<think>", ""), unfinished)
    calls: dict[str, ToolCall] = {}
    for call in message.get("tool_calls") or ():
        id = str(call["id"]) if call.get("id") and call["id"] not in calls else f"{id_stem}_{len(calls)}"
        arguments = call["function"].get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        calls[id] = ToolCall(id, str(call["function"].get("name")), arguments, call)
    reasoning = next((thought for thought in thoughts if thought and isinstance(thought, str)), "")
    return Turn(text.strip(), list(calls.values()), reasoning.strip(), message)
