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

from attrs import frozen

from fluidgraph_core import InputError, Network, Scenario, default_engine
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_core.model import situation_of
from fluidgraph_plugins.outages import Study
from fluidgraph_plugins.reliability.running.batches import Batch, judge

Submit = Callable[[Ints, bool], Future[Batch]]
_SETTING_UP = Lock()


@frozen
class Recipe:
    """What a worker needs to set up the study for itself."""

    network: Network
    scenario: str | Scenario | None
    fail: tuple[str, ...]
    solver: str | None
    solved_by: str | None


@runtime_checkable
class Sharing(Protocol):
    """An executor that can send a value to each worker once."""

    def share(self, value: bytes) -> Any:
        """A stand-in that turns into the value when it is an argument of `submit`."""


@contextmanager
def submitter(executor: Executor, study: Study, recipe: Recipe) -> Iterator[Submit]:
    if isinstance(executor, ThreadPoolExecutor):
        yield lambda failures, detailed: executor.submit(judge, study, failures, detailed)
    else:
        with _shared(executor, pickle.dumps((recipe, version("fluidgraph")))) as sent:
            yield lambda failures, detailed: executor.submit(_judge_afar, sent, failures, detailed)


@contextmanager
def _shared(executor: Executor, pickled: bytes) -> Iterator[Any]:
    """What goes with each batch in place of the network, where the executor allows of anything smaller."""
    if isinstance(executor, ProcessPoolExecutor):  # its workers are on this machine
        with TemporaryDirectory(prefix="fluidgraph-") as folder:
            (path := Path(folder, "study")).write_bytes(pickled)
            yield path
    else:
        yield executor.share(pickled) if isinstance(executor, Sharing) else pickled


def _judge_afar(sent: bytes | Path, failures: Ints, detailed: bool) -> Batch:
    with _SETTING_UP:  # or each of a worker's threads would set up a copy of its own
        study = _study_of(sent)
    return judge(study, failures, detailed)


@lru_cache(maxsize=2)
def _study_of(sent: bytes | Path) -> Study:
    recipe, wanted = pickle.loads(sent.read_bytes() if isinstance(sent, Path) else sent)
    study = Study(default_engine(), situation_of(recipe.network, recipe.scenario, recipe.fail), recipe.solver)
    if (study.solved.solver, version("fluidgraph")) != (recipe.solved_by, wanted):
        message = _("A worker has other solvers or another version of FluidGraph.")
        raise InputError.of("worker_mismatch", message, _("Install the same packages on every worker."))
    return study
