import multiprocessing
import os
import pickle
import socket
import sqlite3
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from functools import cache

import pytest

from fluidgraph_core import Engine, InputError, Obstacle, TopologyChecker, hookimpl
from fluidgraph_plugins.execution import cluster
from fluidgraph_plugins.outages import Evaluator
from fluidgraph_plugins.reliability import dask_executor, reliability, sweep
from fluidgraph_plugins.reliability.running import failure_study
from tests.reliability.support import bridge, random_network
from tests.simulation.support import tower

NETWORK = random_network(1, loads=20, chords=14)
TREE = random_network(1, loads=20, chords=0)
LOCAL = {
    "host": "127.0.0.1",
    "protocol": "tcp",
    "threads_per_worker": 1,
    "silence_logs": 100,
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
}
CASES = 35 + 595 + 6545


def as_json(study, **options):
    return study(NETWORK, order=3, **options).render("json")


@cache
def on_one_thread(study):
    return as_json(study, threads=1)


@pytest.mark.parametrize("study", [sweep, reliability])
def test_threads_give_the_same_bytes(study):
    with ThreadPoolExecutor(2) as executor:
        assert as_json(study, threads=3) == as_json(study, executor=executor) == on_one_thread(study)


def test_a_sweep_does_not_depend_on_the_size_of_its_batches(monkeypatch):
    expected = on_one_thread(sweep)
    monkeypatch.setattr(failure_study, "_BATCH_CASES", 77)
    assert as_json(sweep) == expected


class Refusing:
    @hookimpl
    def fluidgraph_topology_checkers(self):
        return [TopologyChecker("never_a", lambda situation: [Obstacle("Not a.")] * (0 in situation.failed))]


def test_processes_give_the_same_bytes_and_no_batch_carries_the_network():
    sizes = []

    class Pool(ProcessPoolExecutor):
        def submit(self, job, network, *rest):
            sizes.append(len(pickle.dumps(network)))
            return super().submit(job, network, *rest)

    with Pool(1, multiprocessing.get_context("spawn")) as executor:
        assert sweep(tower(), order=2, executor=executor).to_dict() == sweep(tower(), order=2).to_dict()
        assert reliability(TREE, order=3, executor=executor).render("json") == reliability(TREE, order=3).render("json")
        checked = sweep(bridge(), engine=Engine([Refusing()]), executor=executor)
        assert [case.failed for case in checked.cases if not case.supported] == [("a",)]
    assert len(sizes) > 1
    assert max(sizes) < len(pickle.dumps(TREE)) / 10


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="'failed'"):
        sweep(bridge(), failed=["a"])


def test_progress_states_the_total_before_any_work():
    heard = []
    as_json(sweep, progress=lambda done, total: heard.append((done, total)))
    assert (heard[0], heard[-1]) == ((0, CASES), (CASES, CASES))
    assert heard == sorted(set(heard))


@pytest.mark.parametrize("study", [sweep, reliability])
def test_a_resumed_run_gives_the_same_bytes_and_repeats_nothing(study, tmp_path, monkeypatch):
    expected, path, judged, judge = on_one_thread(study), tmp_path / "run.checkpoint", [], Evaluator.evaluate

    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(
        Evaluator, "evaluate", lambda self, cases, *rest: judged.append(len(cases)) or judge(self, cases, *rest)
    )
    with pytest.raises(KeyboardInterrupt):
        as_json(study, checkpoint=path, threads=1, progress=interrupt)
    assert sum(judged) < CASES
    assert as_json(study, checkpoint=path, threads=2) == expected
    assert sum(judged) == CASES


@pytest.mark.parametrize("place", [0.0, 0.002, 0.3, 0.6, 0.999])
@pytest.mark.parametrize("lost", [b"\xa5" * 4, b""])
def test_damage_to_a_checkpoint_costs_only_the_batches_that_it_touches(place, lost, tmp_path, monkeypatch, caplog):
    path, judged, judge = tmp_path / "run", [], Evaluator.evaluate
    expected = sweep(bridge(), order=6, checkpoint=path).render("json")
    content = path.read_bytes()
    at = int(place * len(content))
    path.write_bytes(content[:at] + lost + content[at + 4 :])
    monkeypatch.setattr(Evaluator, "evaluate", lambda *given: judged.append(1) or judge(*given))
    assert sweep(bridge(), order=6, checkpoint=path).render("json") == expected
    assert sweep(bridge(), order=6, checkpoint=path).render("json") == expected
    assert len(judged) == (place > 0.1)
    assert "is damaged" in caplog.text


def test_a_checkpoint_of_another_study_is_refused(tmp_path):
    sweep(bridge(), checkpoint=tmp_path / "run")
    for network, fail in ((bridge(resistance=2e9), []), (bridge(), ["c"])):
        with pytest.raises(InputError, match="checkpoint_mismatch"):
            sweep(network, fail=fail, checkpoint=tmp_path / "run")


def test_a_file_that_is_no_checkpoint_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("Valve survey\n")
    (tmp_path / "tiny").write_text("x")
    with closing(sqlite3.connect(tmp_path / "assets")) as database:
        database.execute("CREATE TABLE pipes (id)")
    for path in tmp_path.iterdir():
        content = path.read_bytes()
        with pytest.raises(InputError, match="unusable_checkpoint"):
            sweep(bridge(), checkpoint=path)
        assert path.read_bytes() == content


def test_a_dask_cluster_gives_the_same_bytes_even_when_it_loses_a_worker():
    from distributed import Client, LocalCluster

    def copies_received(dask_worker):
        from fluidgraph_plugins.execution.workers import _unpacked

        return len(dask_worker.transfer_incoming_log), _unpacked.cache_info().misses

    expected = {study: on_one_thread(study) for study in (sweep, reliability)}
    with LocalCluster(n_workers=2, **LOCAL) as local, Client(local) as client:
        pids, ended = client.run(os.getpid), []

        def end_a_worker(done, total):
            if done and not ended:
                ended.append(min(pids.values()))
                next(child for child in multiprocessing.active_children() if child.pid == ended[0]).kill()

        with dask_executor(local.scheduler_address) as executor:
            assert as_json(sweep, executor=executor) == expected[sweep]
            assert all(max(counts) <= 1 for counts in client.run(copies_received).values())
            assert as_json(reliability, executor=executor, threads=2, progress=end_a_worker) == expected[reliability]
        assert ended[0] not in client.run(os.getpid).values()
        with pytest.raises(InputError, match="cluster_failed"), dask_executor(local.scheduler_address) as executor:
            as_json(sweep, executor=executor, threads=1, progress=lambda done, total: done and local.close())


def test_a_cluster_that_loses_every_worker_ends_the_study_and_keeps_its_checkpoint(tmp_path, monkeypatch, caplog):
    from distributed import LocalCluster

    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.2)
    monkeypatch.setattr(cluster, "_LOOK_SECONDS", 0.05)
    with LocalCluster(n_workers=1, processes=False, **LOCAL) as local:

        def lose_them(done, total):
            if done:
                local.scale(0)
                local.sync(local._correct_state)

        with pytest.raises(InputError, match="no worker for"), dask_executor(local.scheduler_address) as executor:
            as_json(sweep, executor=executor, threads=1, checkpoint=tmp_path / "run", progress=lose_them)
    assert "lost every worker" in caplog.text
    assert as_json(sweep, checkpoint=tmp_path / "run") == on_one_thread(sweep)


def test_an_address_where_no_scheduler_listens(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with (
            pytest.raises(InputError, match="no_scheduler"),
            dask_executor(f"tcp://127.0.0.1:{reserved.getsockname()[1]}"),
        ):
            pass
