"""Handing batches to an executor whose workers are other processes or machines."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, Protocol, runtime_checkable

from fluidgraph_core import InputError, default_engine
from fluidgraph_core.language import _

_UNPACKING = Lock()


@runtime_checkable
class Sharing(Protocol):
    """An executor that can send a value to each worker once."""

    def share(self, value: bytes) -> Any:
        """A stand-in that turns into the value when it is an argument of `submit`."""


def installation() -> object:
    """What must be alike wherever and whenever a study's batches are worked on."""
    return version("fluidgraph"), sorted(default_engine().registry.collect("solvers"))


@contextmanager
def remotely(
    executor: Executor, work: Callable[[Any, Any], Any], shared: object
) -> Iterator[Callable[..., Future[Any]]]:
    """The way to submit a batch."""
    with _sent(executor, pickle.dumps((installation(), pickle.dumps((work, shared))))) as sent:
        yield lambda batch: executor.submit(_work_on, sent, batch)


@contextmanager
def _sent(executor: Executor, pickled: bytes) -> Iterator[Any]:
    """What goes with each batch in place of the network, where the executor allows of anything smaller."""
    if isinstance(executor, ProcessPoolExecutor):  # its workers are on this machine
        with TemporaryDirectory(prefix="fluidgraph-") as folder:
            (path := Path(folder, "study")).write_bytes(pickled)
            yield path
    else:
        yield executor.share(pickled) if isinstance(executor, Sharing) else pickled


def _work_on(sent: bytes | Path, batch: object) -> Any:
    with _UNPACKING:  # or each of a worker's threads would set up a copy of its own
        work, shared = _unpacked(sent)
    return work(shared, batch)


@lru_cache(maxsize=2)
def _unpacked(sent: bytes | Path) -> Any:
    wanted, pickled = pickle.loads(sent.read_bytes() if isinstance(sent, Path) else sent)
    if installation() != wanted:
        message = _("A worker has other solvers or another version of FluidGraph.")
        raise InputError.of("worker_mismatch", message, _("Install the same packages on every worker."))
    return pickle.loads(pickled)
