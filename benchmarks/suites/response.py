"""`respond` to a failure that a plan can lessen, against EPANET running each plan."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE
from benchmarks.peers.toolkit import DAY, Toolkit
from benchmarks.tables import JUDGED, Table, Target, cell, ratio_row
from fluidgraph_core import load
from fluidgraph_plugins.reliability import respond

_FAILURES = {"ctown": ("PU8", 3), "net6": ("LINK-0", 20)}
"""With the seconds that an answer may take."""


def our_answer(watch: Watch, path: Path, by_plan: bool = False) -> None:
    network, runs = load(path, min_pressure=MIN_PRESSURE), [0]

    def counting(done: int, _total: int) -> None:
        runs[0] = done

    with watch.running():
        respond(network, fail=[_FAILURES[path.stem][0]], threads=2, progress=counting).to_dict()
    watch.cases = runs[0] if by_plan else 1


def epanet_plan(watch: Watch, path: Path) -> None:
    """The same outage and recovery, with demands that shrink, since plans are ranked by their loss."""
    with closing(Toolkit(path, 2 * DAY)) as epanet:
        epanet.shrink_demands_under(float(MIN_PRESSURE.removesuffix("kPa")))
        with watch.running():
            epanet.fail_for(_FAILURES[path.stem][0], DAY)


def tables(bench: Bench) -> Iterator[Table]:
    paths = [*bench.public(*(["ctown"] if bench.quick else _FAILURES))]
    costs = [(path.stem, bench.call(our_answer, path)) for path in paths]
    rows = [(name, cell(cost), *Target(most=_FAILURES[name][1]).judge(cost.seconds, " s")) for name, cost in costs]
    yield Table("`respond`, on two threads", ("Network", "FluidGraph", *JUDGED), rows)
    ratios = [
        ratio_row(path.stem, bench.call(epanet_plan, path), bench.call(our_answer, path, True), Target(least=15))
        for path in paths
    ]
    yield Table("One plan of `respond`, on two threads", ("Network", "EPANET", "FluidGraph", *JUDGED), ratios)
