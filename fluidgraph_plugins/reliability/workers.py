"""Handing batches to an executor, whose workers may be threads, processes or other machines."""

import pickle
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import lru_cache
from importlib.metadata import version
from typing import Any, Protocol, runtime_checkable

from attrs import frozen

from fluidgraph_core import InputError, Network, Scenario, Study, default_engine
from fluidgraph_core.arrays import Ints
from fluidgraph_core.language import _
from fluidgraph_plugins.reliability.batches import Batch, judge

Submit = Callable[[Ints, bool], Future[Batch]]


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


def submitter(executor: Executor, study: Study, recipe: Recipe) -> Submit:
    if isinstance(executor, ThreadPoolExecutor):
        return lambda failures, detailed: executor.submit(judge, study, failures, detailed)
    pickled = pickle.dumps((recipe, version("fluidgraph")))
    sent = executor.share(pickled) if isinstance(executor, Sharing) else pickled
    return lambda failures, detailed: executor.submit(_judge_afar, sent, failures, detailed)


def _judge_afar(pickled: bytes, failures: Ints, detailed: bool) -> Batch:
    return judge(_study_of(pickled), failures, detailed)


@lru_cache(maxsize=2)
def _study_of(pickled: bytes) -> Study:
    recipe, wanted = pickle.loads(pickled)
    study = default_engine().study(recipe.network, recipe.scenario, fail=recipe.fail, solver=recipe.solver)
    if (study.solved.solver, version("fluidgraph")) != (recipe.solved_by, wanted):
        message = _("A worker has other solvers or another version of FluidGraph.")
        raise InputError.of("worker_mismatch", message, _("Install the same packages on every worker."))
    return study
