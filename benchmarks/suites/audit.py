"""An audit against a simulation of the same period, and how its time grows."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Watch
from benchmarks.networks import Generated
from benchmarks.tables import JUDGED, Table, Target, ratio_row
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
    small, large = (bench.generated(Generated("grid", _NODES * factor, "inp", "daily")) for factor in (1, 10))
    row = ratio_row(small.stem, bench.call(auditing, large), bench.call(auditing, small), Target(most=15))
    yield Table("`audit` of ten times the size", ("Network", "Ten times", "As named", *JUDGED), [row])
