"""What a job costs, as a process of its own or as a call in a fresh worker."""

import gc
import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from attrs import define, evolve, frozen

Job = Callable[..., None]
"""Takes a `Watch`, then its own arguments, and does the part that counts within `watch.running()`."""

MOST_RUNS = 5
ENOUGH_SECONDS = 1.5
"""A job is run again, and its best time kept, until the runs have taken this long."""

_RSS_PER_MEGABYTE = 10**6 / (1 if sys.platform == "darwin" else 1024)
_WORKERS = multiprocessing.get_context("forkserver")
_WORKERS.set_forkserver_preload(["benchmarks.warm"])


@frozen
class Cost:
    seconds: float
    """For each case, where a job has several."""
    megabytes: float
    """The peak of a process, or what a call adds to its worker's."""
    messages: str = ""
    """What a process wrote to standard error."""


@define
class Watch:
    clock: Callable[[], float]
    seconds: float = 0.0
    cases: int = 1

    @contextmanager
    def running(self) -> Iterator[None]:
        start = self.clock()
        yield
        self.seconds += self.clock() - start


def cost_of_process(words: Sequence[object], environment: Mapping[str, str], cpu_time: bool) -> Cost:
    command = [sys.executable, "-IS", str(Path(__file__).with_name("stopwatch.py")), *map(str, words)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, words))} failed:\n{done.stderr}")
    wall, processor, peak = map(float, done.stdout.split())
    return Cost(processor if cpu_time else wall, peak / _RSS_PER_MEGABYTE, done.stderr)


def cost_of_call(job: Job, arguments: Sequence[object], cpu_time: bool) -> Cost:
    with ProcessPoolExecutor(1, _WORKERS) as worker:
        return worker.submit(_in_worker, job, arguments, cpu_time).result()


def best_of(run: Callable[[], Cost], enough_seconds: float = ENOUGH_SECONDS) -> Cost:
    """The least time of several runs, with the memory of the first."""
    deadline, costs = time.perf_counter() + enough_seconds, [run()]
    while len(costs) < MOST_RUNS and time.perf_counter() < deadline:
        costs.append(run())
    return evolve(costs[0], seconds=min(cost.seconds for cost in costs))


def _in_worker(job: Job, arguments: Sequence[object], cpu_time: bool) -> Cost:
    from benchmarks.warm import warm_up  # importing it compiles, which the parent has no need of

    warm_up()  # again, since a forked process maps the libraries' pages only as it touches them
    idle = _peak_megabytes()

    def run() -> Cost:
        gc.collect()
        watch = Watch(_processor_time if cpu_time else time.perf_counter)
        job(watch, *arguments)
        return Cost(watch.seconds / watch.cases, _peak_megabytes() - idle)

    return best_of(run, ENOUGH_SECONDS / 2)


def _processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)  # Graphviz runs in a process of its own
    return time.process_time() + children.ru_utime + children.ru_stime


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _RSS_PER_MEGABYTE
