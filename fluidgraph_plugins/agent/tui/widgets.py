"""The trace, the input box and the approval dialog."""

from collections.abc import Callable, Iterable
from math import inf
from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import RichLog, Static, TextArea

from fluidgraph_core.language import _
from fluidgraph_plugins.agent.events import Style, styled_lines

Passage = Callable[[int], Iterable[tuple[str, Style | None]]]
"""Gives its styled lines for a number of columns."""

_COLORS = {"title": "bold cyan", "faint": "dim", "good": "green", "bad": "red", "warning": "yellow", None: ""}
_NARROWEST = 10
_TYPING_PAUSE = 1.0


class Pane(RichLog):
    """Scrolling text that is wrapped afresh on a resize, and follows its end unless the reader has scrolled back."""

    def __init__(self, *passages: Passage) -> None:
        super().__init__(min_width=1, auto_scroll=False)
        self.passages = list(passages)
        self._columns = 0
        self._following = not passages

    def add(self, passage: Passage) -> None:
        self.passages.append(passage)
        self._draw(passage)

    def on_resize(self, event: events.Resize) -> None:
        if (columns := max(self.scrollable_content_region.width, _NARROWEST)) != self._columns:
            self._columns = columns
            self.clear()
            for passage in self.passages:
                self._draw(passage)
        elif self._following:
            self.scroll_end(animate=False)

    def move(self, lines: int) -> None:
        self.scroll_relative(y=lines, animate=False, immediate=True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._following = new_value >= self.max_scroll_y or (self._following and new_value >= old_value)

    def _draw(self, passage: Passage) -> None:
        if self._columns:
            text = Text("\n").join(Text(line, _COLORS[style]) for line, style in passage(self._columns))
            self.write(text, scroll_end=self._following)


class Entry(TextArea):
    """Unlike an `Input`, it keeps every line of a paste."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "app.submit", priority=True),
        Binding("ctrl+j", "new_line"),
        Binding("ctrl+u", "erase"),
        Binding("up", "vertical(-1)"),
        Binding("down", "vertical(1)"),
        Binding("pageup", "app.page(-1)"),
        Binding("pagedown", "app.page(1)"),
    ]
    last_typed = -inf

    def on_key(self, event: events.Key) -> None:
        self.last_typed = monotonic() if event.is_printable else -inf

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default()
        event.stop()
        self.replace("\n".join(event.text.splitlines()), *self.selection, maintain_selection_offset=False)

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_erase(self) -> None:
        self.clear()

    def action_vertical(self, lines: int) -> None:
        if self.wrapped_document.height == 1:
            self.screen.query_one(Pane).move(lines)
        elif lines < 0:
            self.action_cursor_up()
        else:
            self.action_cursor_down()


class ApprovalDialog(ModalScreen[bool]):
    def __init__(self, approval: str, last_typed: float) -> None:
        super().__init__()
        self._approval, self._last_typed = approval, last_typed

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = _("Approval needed")
            yield Pane(lambda columns: styled_lines(self._approval, None, columns, is_diff=True))
            yield Static(_("Write this file?  y yes · n no · ↑↓ PgUp PgDn scroll"), markup=False)

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and monotonic() - self._last_typed < _TYPING_PAUSE:
            self._last_typed = monotonic()  # still typing the next input, where a y is no consent
        elif event.key.lower() in ("y", "n", "escape") and self.is_current:
            self.dismiss(event.key.lower() == "y")
