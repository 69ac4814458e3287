"""Outages of a day, and a day's normal running, against EPANET's toolkit."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.peers.toolkit import DAY, Toolkit
from benchmarks.races import AGAINST_EPANET, Race, race_table
from benchmarks.sampling import spread
from benchmarks.tables import JUDGED, Table, Target, cell, ratio_row
from fluidgraph_core import load
from fluidgraph_plugins.reliability import sweep
from fluidgraph_plugins.simulation import simulate

_THEIR_SAMPLE, _OUR_SAMPLE, _SEARCHED_SAMPLE = 15, 1000, 256
_LARGE = ("ltown", "micropolis", "net6", "bwsn2", "ky1", "ky2", "ky4", "ky9", "ky11", "ky13")
"""Those of both sets with 900 links or more."""
_SIMULATED = ("ky10", "ky8", "micropolis", "biws", "net6", "bwsn2")
_LONG = Generated("grid", 900, "inp", "daily")


def epanet_outages(watch: Watch, path: Path) -> None:
    """The median case, since a few that EPANET cannot balance take very long."""
    seconds = []
    with closing(Toolkit(path, DAY)) as epanet:
        for pipe in spread(epanet.open_pipes, _THEIR_SAMPLE):
            start = watch.clock()
            epanet.fail_each([pipe])
            seconds.append(watch.clock() - start)
    watch.seconds = median(seconds)


def our_outages(watch: Watch, path: Path, threads: int = 1, duration: int = DAY, count: int = _OUR_SAMPLE) -> None:
    with closing(Toolkit(path)) as epanet:
        pipes = [f"link:{epanet.id_of(pipe)}" for pipe in spread(epanet.open_pipes, count)]
    network = load(path, min_pressure=MIN_PRESSURE)
    with watch.running():
        cases = sweep(network, elements=pipes, start=0, duration=duration, recovery=0, threads=threads).to_dict()[
            "cases"
        ]
    watch.cases = sum(case["supported"] for case in cases)


def our_worst_starts(watch: Watch, path: Path, threads: int = 1) -> None:
    with closing(Toolkit(path)) as epanet:
        pipes = [f"link:{epanet.id_of(pipe)}" for pipe in spread(epanet.open_pipes, _SEARCHED_SAMPLE)]
    network = load(path, min_pressure=MIN_PRESSURE)
    with watch.running():
        cases = sweep(network, elements=pipes, threads=threads).to_dict()["cases"]
    watch.cases = sum(case["supported"] for case in cases)


def epanet_run(watch: Watch, path: Path) -> None:
    with closing(Toolkit(path, DAY, opened=False)) as epanet, watch.running():
        epanet.open()


def our_run(watch: Watch, path: Path, until: int = DAY) -> None:
    network = load(path, min_pressure=MIN_PRESSURE)
    with watch.running():
        simulate(network, until=until)


def tables(bench: Bench) -> Iterator[Table]:
    tuned_to = ("ctown", "ltown", "micropolis", "net6", "bwsn2")
    yield from Race("Outages of a day", epanet_outages, our_outages, tuned_to, 45, 35, 50).tables(bench)

    epanet = {path: bench.call(epanet_outages, path) for path in bench.public(*_LARGE[: 2 if bench.quick else None])}
    ours = {path: bench.call(our_worst_starts, path) for path in epanet}
    title = "Each failure's worst start with its recovery, against one day of EPANET"
    yield race_table(title, epanet, ours, Target(4 / 3), Target(4))

    paths = (*bench.public(*_SIMULATED), bench.generated(_LONG))
    rows = [ratio_row(path.stem, bench.call(epanet_run, path), bench.call(our_run, path), Target(1)) for path in paths]
    yield Table("One day's `simulate`, as a library call", AGAINST_EPANET, rows)

    rows = []
    for path in (*bench.public("ctown"), bench.generated(_LONG)):
        day, days = (bench.call(our_run, path, count * DAY) for count in (1, 10))
        rows.append(ratio_row(f"`simulate`, {path.stem}", days, day, Target(most=12)))
        day, days = (bench.call(our_outages, path, 1, count * DAY, 200) for count in (1, 10))
        rows.append(ratio_row(f"`sweep`, {path.stem}", days, day, Target(most=12)))
        grown = Target(most=10).judge(days.megabytes - day.megabytes, " MB")
        rows.append((f"`sweep`, {path.stem}: growth of memory", "", "", *grown))
    yield Table("Ten times the hours", ("Job", "Ten days", "One day", *JUDGED), rows)

    for path in () if bench.quick else bench.public("bwsn2"):
        cost = bench.once(FLUIDGRAPH, "sweep", path, "--min-pressure", MIN_PRESSURE)
        row = (path.stem, cell(cost), *Target(most=1000).judge(cost.megabytes, " MB"))
        yield Table("The whole default `sweep` process", ("Network", "Cost", *JUDGED), [row])
