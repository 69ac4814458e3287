"""The benchmarks time real work and judge it rightly. No timing is asserted here."""

import os
import sys
from contextlib import closing

import pytest

from benchmarks.bench import Bench
from benchmarks.measuring import Cost, cost_of_process
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.peers.toolkit import Toolkit
from benchmarks.suites.interfaces import TASKS
from benchmarks.tables import Target, ratio_row
from fluidgraph_core import InputError, analyze, load


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "absent", tmp_path, cpu_time=False)


@pytest.mark.parametrize(
    ("network", "links", "solver"),
    [
        (Generated("tree", 100), 99, "tree"),
        (Generated("chain", 100), 99, "tree"),
        (Generated("grid", 100, "inp"), 180, "looped"),
        (Generated("grid", 100, "inp", "pressure-driven"), 180, "looped"),
    ],
)
def test_generated_networks_are_in_service(bench, network, links, solver):
    result = analyze(load(bench.generated(network), min_pressure=MIN_PRESSURE))
    assert (len(result.nodes), len(result.links), result.topology.solver) == (100, links, solver)
    assert {row.status for row in result.loads} == {"NORMAL"}


def test_the_wrong_network_is_wrong_in_every_load_and_link(bench):
    with pytest.raises(InputError) as refused:
        load(bench.generated(Generated("tree", 11, variant="all-wrong")))
    assert len({d.location for d in refused.value.diagnostics}) == 20


def test_epanet_reads_a_generated_network(bench):
    with closing(Toolkit(bench.generated(Generated("grid", 100, "inp")))) as epanet:
        assert len(epanet.open_pipes) == 162


@pytest.mark.parametrize("task", TASKS)
def test_each_task_runs_through_the_library(bench, task):
    path = bench.generated(Generated("tree", 50))
    assert TASKS[task].library(path, *TASKS[task].files(bench, path).values())


def test_absent_files_are_noted(bench):
    assert list(bench.public("net6")) == []
    assert bench.absent == {"net6.inp"}


def test_a_process_is_charged_its_own_memory_and_may_not_fail():
    assert 100 < cost_of_process([sys.executable, "-c", "b'x' * 10**8"], os.environ, False).megabytes < 150
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        cost_of_process([sys.executable, "-c", "1 / 0"], os.environ, False)


@pytest.mark.parametrize(
    ("target", "verdict"), [(Target(3), "met"), (Target(5), "**missed**"), (Target(most=5), "met")]
)
def test_a_ratio_is_judged(target, verdict):
    row = ratio_row("job", Cost(2.0, 10), Cost(0.5, 20), target)
    assert (row[:4], row[-1]) == (("job", "2 s, 10 MB", "500 ms, 20 MB", "4.00×"), verdict)
