"""Running batches on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from fluidgraph_core import InputError
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _

P = ParamSpec("P")
T = TypeVar("T")
CONNECT_SECONDS = 10


class DaskExecutor(Executor):
    """A `distributed.Client` as an executor that sends the network to each worker once."""

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)

    def share(self, value: bytes) -> Any:
        # The scheduler can make a task's result again when its worker is lost; scattered data would be gone.
        return self._client.submit(bytes, value)

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = self._executor.submit(fn, *args, **kwargs)
        return future


@contextmanager
def dask_executor(address: str) -> Iterator[DaskExecutor]:
    """Connect to a scheduler, such as `tcp://127.0.0.1:8786`."""
    try:
        import distributed
    except ImportError:
        advice = _("Install FluidGraph with its 'dask' extra.")
        raise InputError.of("missing_extra", _("Running on a cluster needs Dask."), advice) from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        message = _("No Dask scheduler answers at {address}.").format(address=address)
        advice = _("Start one with 'dask scheduler' and give the address that it prints.")
        raise InputError.of("no_scheduler", message, advice) from error
    with client:
        if not client.nthreads():
            log.info(_("The cluster has no workers yet. The study waits for one."))
        try:
            yield DaskExecutor(client)
        except (distributed.KilledWorker, CancelledError, ImportError) as error:
            message = _("The cluster could not finish the study: {reason}").format(reason=error)
            advice = _("Check that it is running and that every machine has this version of FluidGraph.")
            raise InputError.of("cluster_failed", message, advice) from error
