"""How a long tool tells whoever called it how far it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[int, int], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report_progress(done: int, total: int) -> None:
    """Raises where the caller has cancelled, which ends the work."""
    if listen := _listener.get():
        listen(done, total)


@contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
