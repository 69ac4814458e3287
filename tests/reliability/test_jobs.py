"""What every study gets from its job, and from the warm model."""

import signal
import threading
from concurrent.futures import Executor, Future

import numpy as np
import pytest

from fluidgraph_core import InputError, Scenario, default_engine
from fluidgraph_plugins.cancelling import interruptibly, raise_if_cancelled, stop_flag
from fluidgraph_plugins.execution import Cancellation, Cancelled, Job
from fluidgraph_plugins.outages import run_evaluator, warm, warm_situation
from fluidgraph_plugins.reliability import fire_flow, isolate, reliability, risk, sweep
from fluidgraph_plugins.simulation import simulate
from tests.simulation.support import tower

STUDIES = {
    "sweep": sweep,
    "reliability": reliability,
    "risk": lambda network, **means: risk(network, duration="4 h", **means),
    "isolate": lambda network, **means: isolate(network, network.links[0].id, **means),
    "fire_flow": lambda network, **means: fire_flow(network, residual="10 m", with_failures=True, **means),
}


class Elsewhere(Executor):
    """It is no pool of threads, so it is sent pickles, as another machine is."""

    def submit(self, work, *given):
        future = Future()
        future.set_result(work(*given))
        return future


@pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)
def test_every_study_runs_on_an_executor_and_resumes_from_a_checkpoint(study, tmp_path, monkeypatch):
    expected, heard = study(tower()).render("json"), []
    elsewhere = study(tower(), executor=Elsewhere(), checkpoint=tmp_path / "run", progress=lambda *at: heard.append(at))
    assert elsewhere.render("json") == expected
    assert heard[0][0] == 0 < heard[-1][0] == heard[-1][1]
    monkeypatch.setattr(Job, "_awaited", None)
    assert study(tower(), checkpoint=tmp_path / "run").render("json") == expected


@pytest.mark.parametrize("study", [*STUDIES.values(), simulate], ids=[*STUDIES, "simulate"])
def test_every_study_can_be_cancelled(study):
    cancellation = Cancellation()
    with pytest.raises(Cancelled):
        study(tower(), cancellation=cancellation, progress=lambda done, total: cancellation.cancel())


def until_stopped(started, _batch=None):
    """As a kernel does, it looks at nothing but the flag."""
    flag = stop_flag()
    started.set()
    while not flag[0]:
        threading.Event().wait(0.001)
    raise_if_cancelled()


@pytest.mark.parametrize("threads", [1, 2])
def test_cancelling_stops_the_batches_that_are_under_way(threads):
    job, started = Job(threads), threading.Event()
    threading.Thread(target=lambda: started.wait() and job.cancellation.cancel()).start()
    with pytest.raises(Cancelled):
        list(job.map(until_stopped, started, [[1], [2], [3]]))


def test_ctrl_c_stops_work_that_never_returns_to_python(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    started, ended = threading.Event(), threading.Event()

    def work():
        try:
            until_stopped(started)
        finally:
            ended.set()

    threading.Thread(target=lambda: started.wait() and signal.raise_signal(signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        interruptibly(work)
    assert ended.wait(30)


def scaled(factors, batch):
    return {"product": np.multiply(batch, factors.sum())}


def test_a_checkpoint_tells_apart_arrays_that_print_alike(tmp_path):
    factors = np.ones(5000)
    [(_batch, found)] = Job(checkpoint=tmp_path / "run").map(scaled, factors, [[1, 2]])
    assert found["product"].tolist() == [5000, 10000]
    factors[2500] = 2
    with pytest.raises(InputError, match="checkpoint_mismatch"):
        list(Job(checkpoint=tmp_path / "run").map(scaled, factors, [[1, 2]]))


def test_a_second_question_reuses_the_normal_running_and_only_so_many_are_kept(monkeypatch):
    network, engine = tower(), default_engine()

    def asked(diameter="150 mm", until=7200):
        scenario = Scenario(id="narrow", set={network.links[0].id: {"diameter": diameter}})
        return run_evaluator(engine, warm_situation(engine, network, scenario), 0, until)

    first = asked()
    assert asked() is first
    assert asked("160 mm").network is not first.network
    assert asked(until=9000).network is first.network
    monkeypatch.setattr(warm, "MOST_BYTES", first.nbytes - 1)
    asked(until=3600)
    assert asked() is not first
