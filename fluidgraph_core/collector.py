"""Keeping Python's garbage collector out of bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows and elements are no garbage, yet as they pile up Python would search them all again and again."""
    if not gc.isenabled():  # whoever stopped it, in this thread or another, starts it again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
