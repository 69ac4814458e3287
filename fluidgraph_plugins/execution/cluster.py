"""Running batches on a Dask cluster."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

from fluidgraph_core import InputError
from fluidgraph_core.diagnostics import log
from fluidgraph_core.language import _
from fluidgraph_plugins.extras import require

P = ParamSpec("P")
T = TypeVar("T")
CONNECT_SECONDS = 10
WORKER_SECONDS = 60
"""How long a study waits for a worker once it has lost them all."""
_LOOK_SECONDS = 1.0


class DaskExecutor(Executor):
    """A `distributed.Client` as an executor that sends the network to each worker once."""

    def __init__(self, client: Any) -> None:
        self._client, self._had_workers = client, bool(client.nthreads())
        self._looked_at = time.monotonic()
        self._lost_at: float | None = None

    def share(self, value: bytes) -> Any:
        # The scheduler can make a task's result again when its worker is lost; scattered data would be gone.
        return self._client.submit(bytes, value)

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        # The futures of `client.get_executor()` never finish if the scheduler is lost while a result is fetched.
        future: Future[T] = _Watched(self._look_for_workers)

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

    def _look_for_workers(self) -> None:
        """Dask itself would wait for a new worker for ever, and say nothing."""
        if (now := time.monotonic()) < self._looked_at + _LOOK_SECONDS:
            return
        self._looked_at = now
        if self._client.scheduler_info().get("workers"):
            self._had_workers, self._lost_at = True, None
        elif self._lost_at is None and self._had_workers:
            self._lost_at = now
            message = _("The cluster has lost every worker. The study waits {seconds} s for one, and then ends.")
            log.warning(message.format(seconds=WORKER_SECONDS))
        elif self._lost_at is not None and now - self._lost_at > WORKER_SECONDS:
            message = _("The cluster has had no worker for {seconds} s.").format(seconds=WORKER_SECONDS)
            advice = _("Start a worker and run the study again. A checkpoint keeps the work that was finished.")
            raise InputError.of("cluster_failed", message, advice)


class _Watched(Future[T]):
    """Whoever waits for it in vain looks at the cluster."""

    def __init__(self, look: Callable[[], None]) -> None:
        super().__init__()
        self._look = look

    def exception(self, timeout: float | None = None) -> BaseException | None:
        try:
            return super().exception(timeout)
        except TimeoutError:
            self._look()
            raise


@contextmanager
def dask_executor(address: str) -> Iterator[DaskExecutor]:
    """Connect to a scheduler, such as `tcp://127.0.0.1:8786`."""
    require("dask", "distributed")
    distributed = import_module("distributed")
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
