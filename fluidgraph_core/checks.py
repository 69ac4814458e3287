"""The kinds of rule, by what each looks at, and the decorators that make one of a function."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from inspect import cleandoc
from typing import Any, TypeVar

from attrs import field, frozen

from fluidgraph_core.diagnostics import Problem, Severity
from fluidgraph_core.model.keys import Key, Range
from fluidgraph_core.results.run import Run
from fluidgraph_core.results.state import Obstacle
from fluidgraph_core.units import parse

Checking = Callable[..., Iterable[Problem]]
"""Takes what the rule looks at, and each of its parameters by keyword."""
Symptoms = Callable[[Run, int], Mapping[str, Container[int]]]
"""Given the number of the element at fault: by code, the numbers of the elements at which it may show in a run."""


@frozen
class Check:
    """A rule. Its name is the code of its findings, and `docs` is what `fluidgraph rules CODE` shows."""

    name: str
    check: Callable[..., Iterable[Any]]
    docs: str = ""
    severity: Severity = field(default="warning", kw_only=True)
    parameters: Sequence[Key] = field(default=(), kw_only=True)
    """`check` gets each one's default, unless a project's settings give another value."""
    group: str | None = field(default=None, kw_only=True)
    """A name by which settings choose several rules at once."""
    by_default: bool = field(default=True, kw_only=True)
    """False for a matter of taste, which is off until it is selected."""
    priority: int = field(default=0, kw_only=True)
    """An audit lists the highest first. It is above 0 for what can hardly be meant."""
    explains: Symptoms | None = field(default=None, kw_only=True)
    """An audit reports those warnings as a part of this rule's finding."""

    def __attrs_post_init__(self) -> None:
        if self.parameters:
            object.__setattr__(self, "check", partial(self.check, **{key.name: key.default for key in self.parameters}))

    @property
    def is_binding(self) -> bool:
        """Whether nothing may hide or soften it, since no solver could trust a file that breaks it."""
        return False


@frozen
class Validator(Check):
    """A check on a `Document`."""

    severity: Severity
    check: Checking
    docs: str = ""

    @property
    def is_binding(self) -> bool:
        return self.severity == "error"


@frozen
class TopologyChecker(Check):
    """Yields an `Obstacle` where a solver must decline a `Situation`, or a `Problem` to warn without refusing."""

    check: Callable[..., Iterable[Obstacle | Problem]]
    solvers: frozenset[str] | None = None
    """The solvers that it speaks for; None for all."""
    docs: str = ""
    cost: int = 1
    """Cheaper checkers run first, since `auto` moves on at the first obstacle."""


@frozen
class ResultChecker(Check):
    """Warns of something in a `Solved` state."""

    over_run: Checking | None = field(default=None, kw_only=True)
    """A quicker way through a whole `Run`, as columns. Without one, `check` is given each step in turn."""


@frozen
class ModelChecker(Check):
    """A check on a `Network` as a whole, which an audit runs."""


@frozen
class RunChecker(Check):
    """A check on normal running, as a `Run`, which an audit runs."""


Made = TypeVar("Made", bound=Check)


def _decorator(kind: type[Made], code: str, **details: Any) -> Callable[[Callable[..., Iterable[Any]]], Made]:
    return lambda check: kind(name=code, check=check, docs=cleandoc(check.__doc__ or ""), **details)


def validator(code: str, severity: Severity = "error", **details: Any) -> Callable[[Checking], Validator]:
    """Make a validator of a function, with its docstring as the rule's docs. `details` are fields of `Check`."""
    return _decorator(Validator, code, severity=severity, **details)


def topology_checker(
    code: str, solvers: Iterable[str] | None = None, cost: int = 1, **details: Any
) -> Callable[[Callable[..., Iterable[Obstacle | Problem]]], TopologyChecker]:
    names = None if solvers is None else frozenset(solvers)
    return _decorator(TopologyChecker, code, solvers=names, cost=cost, **details)


def result_checker(code: str, **details: Any) -> Callable[[Checking], ResultChecker]:
    return _decorator(ResultChecker, code, **{"group": "running"} | details)


def model_checker(code: str, severity: Severity = "warning", **details: Any) -> Callable[[Checking], ModelChecker]:
    return _decorator(ModelChecker, code, severity=severity, **details)


def run_checker(code: str, severity: Severity = "warning", **details: Any) -> Callable[[Checking], RunChecker]:
    return _decorator(RunChecker, code, severity=severity, **{"group": "running"} | details)


def parameter(name: str, default: float | bool | str, doc: str, range: Range = "positive") -> Key:
    """A rule's parameter. Its default, such as `"2 m/s"`, says what it measures, and the rule gets it in SI units."""
    if isinstance(default, bool):
        return Key(name, "flag", doc, default=default)
    if not isinstance(default, str):
        return Key(name, "number", doc, range=range, default=float(default))
    if not re.match(r"\s*[-+]?\.?\d", default):
        return Key(name, "text", doc, default=default)
    size, dimension = parse(default)
    return Key(name, "number", doc, dimension, range, default=size)


def section_of(docs: str, title: str) -> str:
    """The text under one heading of a rule's docs, such as `Example`."""
    return docs.partition(f"\n## {title}\n")[2].partition("\n## ")[0].strip()
