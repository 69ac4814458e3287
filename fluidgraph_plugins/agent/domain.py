"""What a domain hands to the agent, through the hook `fluidgraph_agent_domains`, and what it is shown in return."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from attrs import Factory, define, frozen

from fluidgraph_core import Engine
from fluidgraph_plugins.tools.runtime.toolbox import Envelope, Toolbox


@frozen
class Call:
    tool: str
    arguments: Mapping[str, Any] = Factory(dict)
    """As the model sent them, so not yet validated."""


@frozen
class Exchange:
    call: Call
    reply: Envelope
    approved: bool | None = None
    """None where the call needed no approval."""


@define
class Request:
    """One input of the user's, and the calls made for it so far."""

    text: str
    earlier: Sequence["Request"] = ()
    """The conversation before it, oldest first."""
    exchanges: list[Exchange] = Factory(list)
    answer: str = ""
    """What the user was told, once the request is over."""

    @property
    def conversation(self) -> list["Request"]:
        return [*self.earlier, self]

    def results(self, tool: str) -> list[Any]:
        """The `data` of each successful call of a tool, oldest first."""
        return [each.reply["data"] for each in self.exchanges if each.call.tool == tool and each.reply["ok"]]


@frozen
class Step:
    """What an offline planner does next, and why."""

    thought: str
    call: Call


Plan = Generator[Step, Envelope, str]
"""Yields each step, is sent the tool's reply, and returns the final answer."""


@frozen
class RuleSet:
    name: str
    trigger: str
    """When to load it. Only this and the name go into the system prompt."""
    text: str
    tools: Sequence[str] = ()
    """Those that a model is offered only once it has loaded this, which keeps the other requests small."""


@frozen
class Topic:
    """What a figure may be said of, such as a load or a scenario. An answer may not say it of another such."""

    keys: Sequence[str]
    """Those of a reply under which the ids stand, beside or above the figures."""
    mention: str = "{}"
    """How an answer names one, as a regular expression around the id."""
    kinds: Sequence[str] = ()
    """The words after which a number is such an id."""
    unless: str = "(?!)"
    """Words with which a statement may draw on others too."""


@frozen
class DemoCase:
    """A built-in input. `--case 1` is the first, and `--demo` logs it to `logs/case1-<name>.log`."""

    name: str
    text: str


@frozen
class Setting:
    """Where a conversation takes place."""

    engine: Engine
    folder: Path
    """Whatever is written goes beneath it."""
    file: Path | None = None
    """The file that the person named."""
    allow: Sequence[Path] = ()
    """Further folders that may be read."""
    reading: Mapping[str, str] = Factory(dict)
    """How the person asked for the file to be read, such as its `encoding`."""


class Specialist(ABC):
    """A domain at work in one conversation.

    The risk policy lives in the tools: a call waits for approval when its tool's `hazard` says so. A tool whose risk
    is `write` names the file in its reply's `path`.
    """

    toolbox: Toolbox
    prompt: str
    """The core rules."""
    rule_sets: Sequence[RuleSet] = ()
    rules_tool: str | None = None
    """The domain's own tool for loading rule sets. Without one, the engine supplies `load_rules(name)`."""
    units: Mapping[str, str] = MappingProxyType({})
    """The unit of the numbers under a reply's key, by the key or a word of it. A key like `rise_c` names its own."""
    topics: Sequence[Topic] = ()

    @abstractmethod
    def plan(self, request: Request) -> Plan:
        """Decide without a model, from the user's words and the tools' replies."""

    @abstractmethod
    def explanation(self, request: Request) -> str:
        """The tools' own account, shown in place of an answer that cannot be trusted. It may be empty."""

    def language(self, request: Request) -> str | None:
        """The language to answer in, where the domain knows better than the engine's guess."""
        return None

    def begin(self, request: Request) -> None:
        """Called before the first step, for tools that need the user's own words."""
        return

    def findings(self, request: Request) -> dict[str, Any]:
        """The conclusions as data. They come from the tools, never from the model's prose."""
        return {}

    def check_call(self, request: Request, call: Call) -> None:
        """Raise `InputError` to stop a call. It is not run, and the model is told why."""
        return

    def check_answer(self, request: Request, answer: str) -> Iterable[str]:
        """Objections besides ungrounded quantities. The model gets one chance to mend them."""
        return ()

    def notices(self, request: Request) -> Iterable[str]:
        """Sentences that follow the answer whatever the model wrote, unless it holds them already."""
        return ()


@frozen
class Domain:
    name: str
    description: str
    start: Callable[[Setting], Specialist]
    cases: Sequence[DemoCase] = ()
    recognises: Callable[[Setting, str], bool] = lambda setting, text: False
    """Whether an input is plainly its own, where the person named no domain."""
