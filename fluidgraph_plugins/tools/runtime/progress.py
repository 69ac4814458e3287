"""How a long tool tells whoever called it how far it is."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("listener", default=None)


def report_progress(done: int, total: int) -> None:
    """Raises where the caller has cancelled, which ends the work."""
    if listen := listener.get():
        listen(done, total)
