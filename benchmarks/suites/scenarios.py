"""One more scenario on a network that is loaded, against EPANET's toolkit from cold."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.peers.toolkit import Toolkit
from benchmarks.sampling import spread
from benchmarks.tables import JUDGED, Table, Target, cell, ratio_row
from fluidgraph_core import Scenario, analyze, load

PUBLIC = ("ky10", "ky8", "net6", "biws", "bwsn2", "vitens_benchmark")
GENERATED = (Generated("tree", 5000, "inp"), Generated("grid", 4900, "inp"))
_SAMPLE = 10


def epanet_scenario(watch: Watch, path: Path) -> None:
    with closing(Toolkit(path)) as epanet:
        pipes = spread(epanet.open_pipes, _SAMPLE)
        with watch.running():
            epanet.fail_each(pipes, warm=False)
    watch.cases = len(pipes)


def our_scenario(watch: Watch, path: Path, with_rows: bool) -> None:
    with closing(Toolkit(path)) as epanet:
        ids = [epanet.id_of(pipe) for pipe in spread(epanet.open_pipes, _SAMPLE)]
    network = load(path, min_pressure=MIN_PRESSURE)
    analyze(network)
    with watch.running():
        for id in ids:
            result = analyze(network, fail=[f"link:{id}"])
            if with_rows:
                len(result.loads)
    watch.cases = len(ids)


def our_changed_demand(watch: Watch, path: Path) -> None:
    network = load(path, min_pressure=MIN_PRESSURE)
    consumers = spread(list(analyze(network).loads), _SAMPLE)
    with watch.running():
        for consumer in consumers:
            doubled = {f"node:{consumer.load_id}": {"required_flow": 2 * consumer.required_flow}}
            analyze(network, Scenario(id="doubled", set=doubled))
    watch.cases = len(consumers)


def tables(bench: Bench) -> Iterator[Table]:
    rows = []
    for path in (*bench.public(*PUBLIC), *map(bench.generated, GENERATED)):
        epanet, ours = bench.call(epanet_scenario, path), bench.call(our_scenario, path, False)
        more = bench.call(our_scenario, path, True), bench.call(our_changed_demand, path)
        rows.append([*ratio_row(path.stem, epanet, ours, Target(1)), *map(cell, more)])
    columns = ("Network", "EPANET", "FluidGraph", *JUDGED, "With a row for each load", "Setting a demand instead")
    yield Table("One more scenario: a failure", columns, rows)
