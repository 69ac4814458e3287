"""Failure sweeps of one instant against EPANET's toolkit."""

import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import combinations
from pathlib import Path

from attrs import evolve

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.peers import toolkit
from benchmarks.races import AGAINST_EPANET, Race
from benchmarks.sampling import spread
from benchmarks.tables import JUDGED, Row, Table, Target, ratio_row
from fluidgraph_core import analyze, load
from fluidgraph_plugins.reliability import sweep

TUNED_TO = ("ltown", "ky8", "net6", "bwsn2", "vitens_benchmark")
"""The largest comes last."""
_SAMPLE = 150
_SCRIPT_STEP = 10
"""EPANET would take minutes over every pipe."""


def epanet_singles(watch: Watch, path: Path) -> None:
    with closing(toolkit.Toolkit(path)) as epanet:
        pipes = spread(epanet.open_pipes, _SAMPLE)
        with watch.running():
            epanet.fail_each(pipes)
    watch.cases = len(pipes)


def epanet_pairs(watch: Watch, path: Path) -> None:
    with closing(toolkit.Toolkit(path)) as epanet:
        pairs = list(combinations(spread(epanet.open_pipes, 40), 2))
        with watch.running():
            epanet.fail_pairs(*zip(*pairs, strict=True))
    watch.cases = len(pairs)


def our_sweep(watch: Watch, path: Path, threads: int = 1, order: int = 1) -> None:
    network = load(path, min_pressure=MIN_PRESSURE, at=0)
    with watch.running():
        result = sweep(network, order=order, threads=threads)
    watch.cases = result.examined - sum(not case.supported for case in result.cases)


def whole_sweep(watch: Watch, path: Path) -> None:
    network = load(path)
    with watch.running():
        sweep(network, threads=1).to_dict()


def load_and_analysis(watch: Watch, path: Path) -> None:
    with watch.running():
        analyze(load(path))


def tables(bench: Bench) -> Iterator[Table]:
    yield from Race("Single failures at an instant", epanet_singles, our_sweep, TUNED_TO, 20, 10).tables(bench)
    if bench.quick:
        return
    for path in () if bench.cpu_time else bench.public(TUNED_TO[-1]):
        row = ratio_row(path.stem, bench.call(our_sweep, path), bench.call(our_sweep, path, 2), Target(1.7))
        yield Table("Two threads against one, for each case", ("Network", "One thread", "Two threads", *JUDGED), [row])
    yield Table("Pairs of failures, for each case: one thread", AGAINST_EPANET, list(_pairs(bench)))
    yield Table("The whole `sweep` process, at an instant", AGAINST_EPANET, list(_whole_process(bench)))

    tree = bench.generated(Generated("tree", 100_000))
    row = ratio_row(tree.stem, bench.call(whole_sweep, tree), bench.call(load_and_analysis, tree), Target(most=20))
    yield Table("Sweep of a large tree", ("Network", "Sweep", "Load and analysis", *JUDGED), [row])


def _pairs(bench: Bench) -> Iterator[Row]:
    for path in bench.public("ltown"):
        yield ratio_row(path.stem, bench.call(epanet_pairs, path), bench.call(our_sweep, path, 1, 2), Target(5))
        whole = bench.once(FLUIDGRAPH, "sweep", path, "--at", "0:00", "--order", 2, "--min-pressure", MIN_PRESSURE)
        yield f"{path.stem}, peak of the process", "", "", *Target(most=1000).judge(whole.megabytes, " MB")


def _whole_process(bench: Bench) -> Iterator[Row]:
    for path in bench.public("bwsn2"):
        ours = bench.process(FLUIDGRAPH, "sweep", path, "--at", "0:00", "--min-pressure", MIN_PRESSURE)
        opening, sampled = (bench.once(sys.executable, toolkit.__file__, path, step) for step in (0, _SCRIPT_STEP))
        epanet = evolve(sampled, seconds=opening.seconds + (sampled.seconds - opening.seconds) * _SCRIPT_STEP)
        yield ratio_row(f"{path.stem}, EPANET scaled up from one pipe in {_SCRIPT_STEP}", epanet, ours, Target(8))
