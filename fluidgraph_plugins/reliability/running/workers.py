"""Handing batches to an executor, whose workers may be threads, processes or other machines."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, Protocol, runtime_checkable

from fluidgraph_core import Engine, InputError
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.running.batches import Batch, judge
from fluidgraph_plugins.reliability.running.recipe import AnyStudy, Recipe, Timing

Submit = Callable[[Ints, int], Future[Batch]]
_SETTING_UP = Lock()


@runtime_checkable
class Sharing(Protocol):
    """An executor that can send a value to each worker once."""

    def share(self, value: bytes) -> Any:
        """A stand-in that turns into the value when it is an argument of `submit`."""


def installation(engine: Engine) -> object:
    """What must be alike wherever and whenever a study's batches are judged."""
    return version("fluidgraph"), sorted(engine.registry.collect("solvers"))


@contextmanager
def submitter(executor: Executor, study: AnyStudy, recipe: Recipe) -> Iterator[Submit]:
    if isinstance(executor, ThreadPoolExecutor):
        yield lambda failures, detail: executor.submit(judge, study, recipe.timing, failures, detail)
    else:
        with _shared(executor, pickle.dumps((recipe, installation(recipe.engine)))) as sent:
            yield lambda failures, detail: executor.submit(_judge_afar, sent, failures, detail)


@contextmanager
def _shared(executor: Executor, pickled: bytes) -> Iterator[Any]:
    """What goes with each batch in place of the network, where the executor allows of anything smaller."""
    if isinstance(executor, ProcessPoolExecutor):  # its workers are on this machine
        with TemporaryDirectory(prefix="fluidgraph-") as folder:
            (path := Path(folder, "study")).write_bytes(pickled)
            yield path
    else:
        yield executor.share(pickled) if isinstance(executor, Sharing) else pickled


def _judge_afar(sent: bytes | Path, failures: Ints, detail: int) -> Batch:
    with _SETTING_UP:  # or each of a worker's threads would set up a copy of its own
        study, timing = _study_of(sent)
    return judge(study, timing, failures, detail)


@lru_cache(maxsize=2)
def _study_of(sent: bytes | Path) -> tuple[AnyStudy, Timing]:
    recipe, wanted = pickle.loads(sent.read_bytes() if isinstance(sent, Path) else sent)
    if installation(recipe.engine) != wanted:
        message = _("A worker has other solvers or another version of FluidGraph.")
        raise InputError.of("worker_mismatch", message, _("Install the same packages on every worker."))
    return recipe.study(), recipe.timing
