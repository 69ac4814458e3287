"""The one stream of events that feeds the console, the TUI and log files."""

from collections.abc import Callable, Iterator
from typing import Literal

from attrs import frozen

from fluidgraph_core.language import N_, _
from fluidgraph_plugins.reporting.terminal import printable

Kind = Literal[
    "model", "system", "input", "thought", "call", "reply", "approval", "decision", "warning", "report", "outcome"
]

_LABELS: dict[Kind, str] = {
    "model": N_("Model"),
    "system": N_("System prompt"),
    "input": N_("Input"),
    "thought": N_("Thought"),
    "call": N_("Call"),
    "reply": N_("Reply"),
    "approval": N_("Approval needed"),
    "decision": N_("Decision"),
    "warning": N_("Warning"),
    "report": N_("Final report"),
    "outcome": N_("Outcome"),
}
_BULKY = ("system", "call", "reply")
_BRIEF = 200


@frozen
class Event:
    kind: Kind
    text: str
    step: int = 0
    """0 before the first step and after the last."""

    @property
    def label(self) -> str:
        return f"[{self.step}] {_(_LABELS[self.kind])}" if self.step else _(_LABELS[self.kind])

    def lines(self, brief: bool = False) -> Iterator[str]:
        """The text, made safe for a terminal. `brief` cuts what only a log needs in full."""
        text = self.text
        if brief and self.kind in _BULKY:
            text = " ".join(text.split())
            text = text if len(text) <= _BRIEF else f"{text[:_BRIEF]}…"
        return (printable(line.expandtabs(4)) for line in text.replace("\r\n", "\n").split("\n"))


Listener = Callable[[Event], None]
