"""The one stream of events that feeds the console, the TUI and log files."""

from collections.abc import Callable, Iterator
from typing import Literal

from attrs import frozen

from fluidgraph_core.language import N_, _
from fluidgraph_plugins.reporting.terminal import printable, wrap

Kind = Literal[
    "model", "system", "input", "thought", "call", "reply", "approval", "decision", "warning", "report", "outcome"
]
Style = Literal["title", "faint", "good", "bad", "warning"]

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
_STYLES: dict[Kind, Style] = {"system": "faint", "reply": "faint", "warning": "warning", "approval": "warning"}
_DIFF: dict[str, Style] = {"+": "good", "-": "bad"}


@frozen
class AgentEvent:
    kind: Kind
    text: str
    step: int = 0
    """0 before the first step and after the last."""

    @property
    def label(self) -> str:
        return f"[{self.step}] {_(_LABELS[self.kind])}" if self.step else _(_LABELS[self.kind])

    def lines(self, columns: int | None = None) -> Iterator[tuple[str, Style | None]]:
        """Lines that are safe on a terminal, with their styles. Given `columns`, they are wrapped and bulk is cut."""
        text, style = self.text, _STYLES.get(self.kind)
        if columns and self.kind in _BULKY:
            text = " ".join(text.split())
            text = text if len(text) <= 2 * columns else f"{text[: 2 * columns]}…"
        yield self.label, "title"
        yield from styled_lines(text, style, columns, indent="  ", is_diff=self.kind == "approval")


Listener = Callable[[AgentEvent], None]


def styled_lines(
    text: str, style: Style | None = None, columns: int | None = None, indent: str = "", is_diff: bool = False
) -> Iterator[tuple[str, Style | None]]:
    for line in text.replace("\r\n", "\n").split("\n"):
        shown = printable(line.expandtabs(4))
        for part in wrap(shown, columns - len(indent)) if columns else [shown]:
            yield indent + part, _DIFF.get(line[:1], style) if is_diff else style
