"""Stopping work that is under way, compiled kernels included."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar
from weakref import WeakSet

import numpy as np

from fluidgraph_core.arrays import Codes, Ints

T = TypeVar("T")
LOOK_SECONDS = 0.1
"""Windows delivers no Ctrl-C to a wait that has no time limit."""


class Cancelled(BaseException):
    """Like `KeyboardInterrupt`, it is nobody's fault, and no handler of errors should take it."""


class Cancellation:
    """Any thread may call `cancel`, and the work that is watching then raises `Cancelled`."""

    def __init__(self, parent: "Cancellation | None" = None) -> None:
        self.flag: Codes = np.zeros(1, np.uint8)
        self.seconds_reached: Ints = parent.seconds_reached if parent else np.zeros(1, np.int64)
        """Its one element is the time that a recorded run has come to, for another thread to report."""
        self._children: WeakSet[Cancellation] = WeakSet()
        self._lock = threading.Lock()
        if parent:
            with parent._lock:
                parent._children.add(self)
                self.flag[:] = parent.flag

    def cancel(self) -> None:
        with self._lock:
            self.flag[0] = 1
            children = list(self._children)
        for child in children:
            child.cancel()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """It applies to the work that this thread does inside the block."""
        token = _watched.set(self)
        try:
            yield
        finally:
            _watched.reset(token)


_watched: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)
_NEVER = Cancellation()


def watched_cancellation() -> Cancellation | None:
    return _watched.get()


def stop_flag() -> Codes:
    """For a kernel, which returns once its one element is not zero. The caller then calls `raise_if_cancelled`."""
    return (_watched.get() or _NEVER).flag


def seconds_reached() -> Ints:
    return (_watched.get() or _NEVER).seconds_reached


def raise_if_cancelled() -> None:
    if stop_flag()[0]:
        raise Cancelled


def interruptibly(work: Callable[[], T], meanwhile: Callable[[], None] | None = None) -> T:
    """Do some work so that Ctrl-C stops it. Python handles signals in the main thread, and never inside a kernel.

    This thread calls `meanwhile` now and then.
    """
    raise_if_cancelled()
    if not meanwhile and threading.current_thread() is not threading.main_thread():
        return work()
    cancellation, outcome = Cancellation(_watched.get()), Future[T]()

    def attempt() -> None:
        try:
            with cancellation.watched():
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    try:
        # A daemon, since a kernel that is being compiled cannot be stopped.
        threading.Thread(target=copy_context().run, args=(attempt,), daemon=True).start()
        while not wait([outcome], LOOK_SECONDS).done:
            raise_if_cancelled()
            if meanwhile:
                meanwhile()
    finally:
        cancellation.cancel()
    return outcome.result()
