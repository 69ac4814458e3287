"""Failure sweeps against EPANET's toolkit."""

import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import combinations
from pathlib import Path
from statistics import geometric_mean

from attrs import evolve

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Cost, Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.peers import toolkit
from benchmarks.sampling import spread
from benchmarks.tables import JUDGED, NO_TARGET, Row, Table, Target, ratio_row
from fluidgraph_core import analyze, load
from fluidgraph_plugins.reliability import sweep

TUNED_TO = ("ltown", "ky8", "net6", "bwsn2", "vitens_benchmark")
"""The largest comes last."""
OTHERS = ("net3", "ctown", "balerma", "richmond", "ky10", "micropolis", "biws", "cy_dbp")
GENERATED = (
    Generated("tree", 5000, "inp"),
    Generated("tree", 1000, "inp", "pressure-driven"),
    Generated("grid", 900, "inp"),
    Generated("grid", 900, "inp", "pressure-driven"),
    Generated("grid", 4900, "inp"),
)
_SAMPLE = 150
_SCRIPT_STEP = 10
"""EPANET would take minutes over every pipe."""
_AGAINST_EPANET = ("Network", "EPANET", "FluidGraph", *JUDGED)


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
    network = load(path, min_pressure=MIN_PRESSURE)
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
    paths = list(bench.public(*TUNED_TO))
    epanet = {path: bench.call(epanet_singles, path) for path in paths}
    alone = {path: bench.call(our_sweep, path) for path in paths}
    yield Table("Single failures, one thread, per case", _AGAINST_EPANET, _race(epanet, alone, Target(5), Target(10)))
    if not bench.cpu_time:
        both = {path: bench.call(our_sweep, path, 2) for path in paths}
        yield Table(
            "Single failures, two threads, per case", _AGAINST_EPANET, _race(epanet, both, NO_TARGET, Target(30))
        )
        rows = [ratio_row(path.stem, alone[path], both[path], Target(1.7)) for path in bench.public(TUNED_TO[-1])]
        yield Table("Two threads against one, per case", ("Network", "One thread", "Two threads", *JUDGED), rows)

    paths = [*bench.public(*OTHERS), *map(bench.generated, GENERATED)]
    epanet, alone = ({path: bench.call(job, path) for path in paths} for job in (epanet_singles, our_sweep))
    yield Table("Other networks, one thread, per case", _AGAINST_EPANET, _race(epanet, alone, NO_TARGET, NO_TARGET))
    yield Table("Pairs of failures, one thread, per case", _AGAINST_EPANET, list(_pairs(bench)))
    yield Table("The whole `sweep` process", _AGAINST_EPANET, list(_whole_process(bench)))

    tree = bench.generated(Generated("tree", 100_000))
    row = ratio_row(tree.stem, bench.call(whole_sweep, tree), bench.call(load_and_analysis, tree), Target(most=20))
    yield Table("Sweep of a large tree", ("Network", "Sweep", "Load and analysis", *JUDGED), [row])


def _race(epanet: dict[Path, Cost], ours: dict[Path, Cost], each: Target, mean: Target) -> list[Row]:
    if not ours:
        return []
    ratio = geometric_mean(epanet[path].seconds / ours[path].seconds for path in ours)
    rows = [ratio_row(path.stem, epanet[path], ours[path], each) for path in ours]
    return [*rows, ("Geometric mean", "", "", *mean.judge(ratio))]


def _pairs(bench: Bench) -> Iterator[Row]:
    for path in bench.public("ltown"):
        yield ratio_row(path.stem, bench.call(epanet_pairs, path), bench.call(our_sweep, path, 1, 2), Target(5))
        whole = bench.once(FLUIDGRAPH, "sweep", path, "--order", 2, "--min-pressure", MIN_PRESSURE)
        yield f"{path.stem}, peak of the process", "", "", *Target(most=1000).judge(whole.megabytes, " MB")


def _whole_process(bench: Bench) -> Iterator[Row]:
    for path in bench.public("bwsn2"):
        ours = bench.process(FLUIDGRAPH, "sweep", path, "--min-pressure", MIN_PRESSURE)
        opening, sampled = (bench.once(sys.executable, toolkit.__file__, path, step) for step in (0, _SCRIPT_STEP))
        epanet = evolve(sampled, seconds=opening.seconds + (sampled.seconds - opening.seconds) * _SCRIPT_STEP)
        yield ratio_row(f"{path.stem}, EPANET scaled up from one pipe in {_SCRIPT_STEP}", epanet, ours, Target(8))
