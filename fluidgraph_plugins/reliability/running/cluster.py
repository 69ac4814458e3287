"""Running batches on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from importlib import import_module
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
        self._client = client

    def share(self, value: bytes) -> Any:
        # The scheduler can make a task's result again when its worker is lost; scattered data would be gone.
        return self._client.submit(bytes, value)

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        # The futures of `client.get_executor()` never finish if the scheduler is lost while a result is fetched.
        future: Future[T] = Future()

        def settle(remote: Any) -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(remote.result())
                except BaseException as error:
                    future.set_exception(error)

        remote = self._client.submit(fn, *args, pure=False, **kwargs)
        remote.add_done_callback(settle)
        future.add_done_callback(lambda _future: remote.release())
        return future


@contextmanager
def dask_executor(address: str) -> Iterator[DaskExecutor]:
    """Connect to a scheduler, such as `tcp://127.0.0.1:8786`."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        advice = _("Install FluidGraph with its 'dask' extra.")
        raise InputError.of("missing_extra", _("Running on a cluster needs Dask."), advice) from None
    try:
        distributed.comm.resolve_address(address)  # a client that is given a malformed one hangs as it closes
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        message = _("No Dask scheduler answers at {address}.").format(address=address)
        advice = _("Start one with 'dask scheduler' and give the address that it prints.")
        raise InputError.of("no_scheduler", message, advice) from error
    with client:
        if not client.nthreads():
            log.info(_("The cluster has no workers yet. The study waits for one."))
        try:
            yield DaskExecutor(client)
        except (distributed.KilledWorker, distributed.comm.CommClosedError, CancelledError, ImportError) as error:
            message = _("The cluster could not finish the study ({exception}).").format(exception=type(error).__name__)
            advice = _("Check that it is running and that every machine has this version of FluidGraph.")
            raise InputError.of("cluster_failed", message, advice) from error
