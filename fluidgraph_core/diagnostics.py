"""What is wrong, where, and how to go on."""

import logging
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import attrs
from attrs import Factory, asdict, frozen

from fluidgraph_core.language import _

Severity = Literal["error", "warning"]
KeyPath = tuple[str | int, ...]
"""The way to a value in a document, such as `("pipes", 0, "to")`."""

log = logging.getLogger("fluidgraph")
log.addHandler(logging.NullHandler())


@frozen
class Edit:
    """A suggestion that a program can apply: on the diagnostic's line, write `new` in place of `old`."""

    old: str
    new: str
    is_sure: bool = True
    """False where another edit is possible, or a value would change its meaning. `check --fix` then leaves it."""

    def applied_to(self, line: str, column: int) -> str | None:
        """A line with the first `old` from a column on replaced, or else the last before it. None if it has none."""
        places = [each.start() for each in re.finditer(rf"(?<!\w){re.escape(self.old)}(?!\w)", line)]
        at = next((place for place in places if place >= column - 1), places[-1] if places else None)
        return None if at is None else f"{line[:at]}{self.new}{line[at + len(self.old) :]}"


class Span(NamedTuple):
    """In seconds: when in a run something first happens, and how long it lasts in all."""

    first: float
    duration: float


@frozen
class Problem:
    """What a check reports. The engine adds the code, the severity and the line."""

    message: str
    path: KeyPath = ()
    suggestion: str | None = None
    context: Mapping[str, Any] = Factory(dict)
    field: str | None = None
    """The key at fault, where the path does not end in it."""
    edit: Edit | None = None
    elements: Sequence[Any] = attrs.field(default=(), kw_only=True)
    """The links and nodes that it is about, or their ids, the likeliest culprit first. Its row stands in for a path."""
    during: Span | None = attrs.field(default=None, kw_only=True)
    cause: Hashable = attrs.field(default=None, kw_only=True)
    """A rule's problems that give the same become one finding, in the words of the first."""


@frozen
class Deferred(Problem):
    """A problem that is costly to word in full. It is finished only if it is listed, and not merely counted."""

    finish: Callable[[Problem], Problem] = attrs.field(kw_only=True)


@frozen
class Diagnostic:
    code: str
    severity: Severity
    message: str
    location: str | None = None
    field: str | None = None
    suggestion: str | None = None
    context: Mapping[str, Any] = Factory(dict)
    line: int | None = None
    column: int | None = None
    file: str | None = None
    source_line: str | None = None
    edit: Edit | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"message": str(self.message), "suggestion": self.suggestion and str(self.suggestion)}

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part) or self.location
        return " ".join(filter(None, (place and f"{place}:", f"{self.code}:", self.message, self.suggestion)))


class InputError(Exception):
    """Input was rejected. It carries every diagnostic, warnings included."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    @classmethod
    def of(cls, code: str, message: str, suggestion: str | None = None, **context: Any) -> "InputError":
        return cls([Diagnostic(code, "error", message, suggestion=suggestion, context=context)])

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(d for d in self.diagnostics if d.severity == "error")

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(d for d in self.diagnostics if d.severity == "warning")

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


def internal_error(error: BaseException, culprit: str) -> Diagnostic:
    """Report an unexpected exception. Its traceback goes to the log alone."""
    log.debug("%s failed", culprit, exc_info=error)
    kind = type(error).__name__
    return Diagnostic(
        "internal_error",
        "error",
        _("{culprit} stopped with an unexpected {exception}.").format(culprit=culprit, exception=kind),
        suggestion=_("Run again with --debug for the traceback, and report it to the maintainers of that part."),
        context={"exception_type": kind, "plugin": culprit},
    )
