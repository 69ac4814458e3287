"""One more scenario on a network that is loaded, against EPANET's toolkit from cold."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import Job, Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.peers.toolkit import Toolkit
from benchmarks.races import AGAINST_EPANET
from benchmarks.sampling import spread
from benchmarks.tables import NO_TARGET, Table, Target, ratio_row
from fluidgraph_core import Scenario, analyze, load

PUBLIC = ("ky10", "ky8", "net6", "biws", "bwsn2", "vitens_benchmark")
_GRID = Generated("grid", 4900, "inp")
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


def our_changes(watch: Watch, path: Path, of_pipes: bool) -> None:
    network = load(path, min_pressure=MIN_PRESSURE)
    loads, pipes = list(analyze(network).loads), [link for link in network.links if link.type == "pipe"]
    changes = (
        [{f"link:{pipe.id}": {"diameter": 1.5 * (pipe.diameter or 0.0)}} for pipe in spread(pipes, _SAMPLE)]
        if of_pipes
        else [{f"node:{load.load_id}": {"required_flow": 2 * load.required_flow}} for load in spread(loads, _SAMPLE)]
    )
    with watch.running():
        for change in changes:
            analyze(network, Scenario(id="changed", set=change))
    watch.cases = len(changes)


def tables(bench: Bench) -> Iterator[Table]:
    epanet = {path: bench.call(epanet_scenario, path) for path in (*bench.public(*PUBLIC), bench.generated(_GRID))}
    jobs: list[tuple[str, Job, bool, Target]] = [
        ("a failure", our_scenario, False, Target(2)),
        ("`set` of a demand", our_changes, False, Target(2)),
        ("`set` of a diameter", our_changes, True, Target(2)),
        ("a failure, with a row for each load", our_scenario, True, NO_TARGET),
    ]
    for name, job, variant, target in jobs[: -1 if bench.quick else None]:
        rows = [ratio_row(path.stem, cost, bench.call(job, path, variant), target) for path, cost in epanet.items()]
        yield Table(f"One more scenario, against EPANET from cold: {name}", AGAINST_EPANET, rows)
