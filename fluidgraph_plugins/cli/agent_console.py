"""The trace and the y/n question on an ordinary terminal, and the trace as a log."""

import sys
from collections.abc import Iterable

import click

from fluidgraph_core.language import _
from fluidgraph_plugins.agent.events import AgentEvent, styled_lines
from fluidgraph_plugins.cli.messages import pen_for

_YES = ("y", "yes", "是")
_NO = ("", "n", "no", "否")


class Console:
    """Shows the trace on standard error. The final report is left to whoever prints the result."""

    def __init__(self, quiet: bool) -> None:
        self._quiet, self._pen = quiet, pen_for(sys.stderr)

    def __call__(self, event: AgentEvent) -> None:
        # A person must see what they approve, and whether a model is answering at all.
        if event.kind in ("approval", "model") or not (self._quiet or event.kind == "report"):
            lines = (self._pen.styled(line, style) for line, style in event.lines(self._pen.width))
            click.echo("\n".join(lines), err=True)

    def ask(self, approval: str) -> bool:
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            click.echo(_("There is no terminal to ask on, which counts as no."), err=True)
            return False
        reply = None
        while reply not in (*_YES, *_NO):
            click.echo(_("Write this file?") + " [y/n] ", nl=False, err=True)
            reply = sys.stdin.readline().strip().lower()
        return reply in _YES


def show_answer(answer: str) -> None:
    columns = pen_for(sys.stdout).width if sys.stdout.isatty() else None
    click.echo("\n".join(line for line, _style in styled_lines(answer, columns=columns)))


class Log(list[str]):
    """The lines of the whole trace, uncut."""

    def __call__(self, event: AgentEvent) -> None:
        self.extend(line for line, _style in event.lines())


def log_text(logs: Iterable[Log]) -> str:
    return "\n\n".join("\n".join(log) for log in logs) + "\n"
