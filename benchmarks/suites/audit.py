"""An audit against a simulation of the same period, and how its time grows."""

from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Watch
from benchmarks.networks import Generated
from benchmarks.tables import JUDGED, NO_TARGET, Table, Target, ratio_row
from fluidgraph_core import load
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.clock import period_of
from fluidgraph_plugins.simulation import simulate

_NODES = 4000


def auditing(watch: Watch, path: Path) -> None:
    with watch.running():
        audit(load(path), config={}).to_dict()


def simulating(watch: Watch, path: Path) -> None:
    with watch.running():
        network = load(path)
        simulate(network, until=period_of(network)).to_dict()


def tables(bench: Bench) -> Iterator[Table]:
    rows = []
    for path in bench.public("ctown", "net6", "bwsn2"):
        period, target = f"{period_of(load(path))} s", Target(most=2)
        ours = bench.once(FLUIDGRAPH, "audit", path, "--format", "json")
        other = bench.once(FLUIDGRAPH, "simulate", path, "--until", period, "--format", "json")
        rows.append(ratio_row(f"{path.stem}, command", ours, other, target))
        rows.append(
            ratio_row(f"{path.stem}, library", bench.call(auditing, path), bench.call(simulating, path), target)
        )
    yield Table("`audit`, from the file to JSON", ("Network", "`audit`", "`simulate`", *JUDGED), rows)
    rows = []
    steady, daily = Generated("grid", _NODES, "inp"), Generated("grid", _NODES, "inp", "daily")
    for grid, job, target in (
        (steady, auditing, Target(most=12)),
        (daily, auditing, Target(most=12)),
        (daily, simulating, NO_TARGET),
    ):
        small, large = (bench.generated(evolve(grid, nodes=_NODES * factor)) for factor in (1, 10))
        costs = bench.call(job, large), bench.call(job, small)
        rows.append(ratio_row(f"{job.__name__} {small.stem}", *costs, target))
    yield Table("Ten times the size", ("Job", "Ten times", "As named", *JUDGED), rows)
