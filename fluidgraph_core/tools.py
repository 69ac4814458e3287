"""The description of a tool that a language model may call."""

from collections.abc import Callable, Mapping, Sequence
from inspect import cleandoc
from pathlib import Path
from typing import Any, Literal, TypeVar

from attrs import NOTHING, field, frozen

from fluidgraph_core.diagnostics import Diagnostic

Context = TypeVar("Context")
Arguments = TypeVar("Arguments")


@frozen
class Reply:
    """What a tool returns: plain JSON data. A tool that fails raises `InputError` instead."""

    data: Mapping[str, Any]
    warnings: Sequence[Diagnostic] = ()


@frozen
class Hazard:
    """Why a call needs a person's approval, and the change that it would make to a file."""

    reason: str
    path: Path
    before: str
    """Empty for a new file."""
    after: str


@frozen
class Tool:
    name: str
    description: str
    arguments: type
    """An attrs class of `argument` fields. The JSON Schema and the validation derive from it."""
    run: Callable[[Any, Any], Reply]
    """Takes the context, such as the workspace, and the arguments."""
    risk: Literal["read", "write"] = "read"
    hazard: Callable[[Any, Any], Hazard | None] | None = None
    """Says, without changing anything, whether this very call is a high-risk write."""
    positional: tuple[str, ...] = ()
    """The arguments that the command line takes without their names, in order."""


def argument(description: str, default: Any = NOTHING, **limits: float) -> Any:
    """Declare an argument. `limits` are JSON Schema's `minimum` and `maximum`."""
    return field(default=default, kw_only=True, metadata={"schema": {"description": description, **limits}})


def tool(
    arguments: type[Arguments],
    *,
    risk: Literal["read", "write"] = "read",
    hazard: Callable[[Context, Arguments], Hazard | None] | None = None,
    positional: tuple[str, ...] = (),
) -> Callable[[Callable[[Context, Arguments], Reply]], Tool]:
    """Make a tool of a function, with its name and, as the description, its docstring."""
    return lambda run: Tool(run.__name__, cleandoc(run.__doc__ or ""), arguments, run, risk, hazard, positional)
