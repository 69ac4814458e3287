"""The studies that are made of many outages, against the runs and sweeps that they could be made of."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE
from benchmarks.peers.toolkit import DAY, Toolkit
from benchmarks.sampling import spread
from benchmarks.tables import JUDGED, Table, Target, cell, ratio_row
from fluidgraph_core import load
from fluidgraph_plugins.reliability import isolate, risk, sweep

_SAMPLE = 3


def epanet_weeks(watch: Watch, path: Path) -> None:
    with closing(Toolkit(path, 7 * DAY, opened=False)) as epanet, watch.running():
        epanet.open()
    watch.seconds *= 24


def our_shutdowns(watch: Watch, path: Path, windows: bool) -> None:
    with closing(Toolkit(path)) as epanet:
        pipes = [epanet.id_of(pipe) for pipe in spread(epanet.open_pipes, _SAMPLE)]
    for pipe in pipes:
        network = load(path, min_pressure=MIN_PRESSURE)
        with watch.running():
            isolate(network, pipe, windows=windows, threads=1).to_dict()
    watch.cases = len(pipes)


def our_sweep(watch: Watch, path: Path) -> None:
    network = load(path, min_pressure=MIN_PRESSURE)
    with watch.running():
        sweep(network, threads=1).to_dict()


def our_risk(watch: Watch, path: Path, rates: Path) -> None:
    network = load(path, min_pressure=MIN_PRESSURE, data=[rates])
    with watch.running():
        risk(network, threads=1).to_dict()


def tables(bench: Bench) -> Iterator[Table]:
    for path in () if bench.quick else bench.public("net6"):
        cost = bench.call(our_shutdowns, path, False)
        row = (path.stem, cell(cost), *Target(most=30).judge(cost.seconds, " s"))
        yield Table("`isolate`, from every start and with its safe duration", ("Network", "Cost", *JUDGED), [row])
    rows = [
        ratio_row(path.stem, bench.call(our_shutdowns, path, True), bench.call(epanet_weeks, path), Target(most=10))
        for path in bench.public("ctown")
    ]
    yield Table("`isolate --windows`", ("Network", "FluidGraph", "24 EPANET runs of a week", *JUDGED), rows)
    rows = [
        ratio_row(path.stem, bench.call(our_risk, path, bench.rates(path)), bench.call(our_sweep, path), Target(most=8))
        for path in bench.public("ctown", "ky10" if bench.quick else "net6")
    ]
    yield Table("`risk`, with repairs of eight hours", ("Network", "`risk`", "One outage sweep", *JUDGED), rows)
