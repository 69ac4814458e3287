"""How time and memory grow with the size of a network."""

from collections.abc import Iterator
from pathlib import Path

import tomli
from attrs import evolve

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Job, Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.tables import JUDGED, Row, Table, Target, cell, ratio_row
from fluidgraph_core import analyze, default_engine, load

_GROWTH = Target(most=12)
_CHECKED = (Generated("tree", 12_000), Generated("tree", 12_000, variant="all-wrong"))
_ANALYSED = (Generated("tree", 10_000), Generated("grid", 4000, "inp"))
_RENDERED = Generated("chain", 10_000)
_HUGE = Generated("grid", 354**2, "inp")
_MOST_SECONDS = 8
"""A third of what version 0.1.0 takes on the machine of the published figures."""
_FORMATS = ("text", "json", "markdown", "csv", "html")


def parsing(watch: Watch, path: Path) -> None:
    with watch.running():
        tomli.loads(path.read_text(encoding="utf-8"))


def checking(watch: Watch, path: Path) -> None:
    engine = default_engine()
    with watch.running():
        engine.check(engine.read(path))


def loading(watch: Watch, path: Path) -> None:
    with watch.running():
        load(path, min_pressure=MIN_PRESSURE)


def analysing(watch: Watch, path: Path) -> None:
    network = load(path, min_pressure=MIN_PRESSURE)
    with watch.running():
        analyze(network).to_dict()


def rendering(watch: Watch, path: Path, format: str) -> None:
    result = analyze(load(path))
    with watch.running():
        default_engine().render(result, format)


def tables(bench: Bench) -> Iterator[Table]:
    call, process = bench.call(analysing, grid := bench.generated(_HUGE)), bench.once(FLUIDGRAPH, "analyze", grid)
    figures = [
        ("Library call, with every row", cell(call), *Target(most=_MOST_SECONDS).judge(call.seconds, " s")),
        ("The whole process", cell(process), *Target(most=1000).judge(process.megabytes, " MB")),
    ]
    yield Table("Analysis of a grid of 250,000 links", ("Job", "Cost", *JUDGED), figures)
    if bench.quick:
        return
    rows = [
        ratio_row(path.stem, bench.call(checking, path), bench.call(parsing, path), Target(most=4))
        for path in map(bench.generated, _CHECKED)
    ]
    yield Table("Reading and checking, against parsing alone", ("Network", "FluidGraph", "tomli", *JUDGED), rows)
    rows = [
        *(_growth(bench, network, checking) for network in _CHECKED),
        *(_growth(bench, network, job) for network in _ANALYSED for job in (loading, analysing)),
        *(_growth(bench, _RENDERED, rendering, format) for format in _FORMATS),
    ]
    yield Table("Ten times the size", ("Job", "Network", "As named", "Ten times", "Time", "Memory", *JUDGED[1:]), rows)


def _growth(bench: Bench, network: Generated, job: Job, *arguments: str) -> Row:
    paths = [bench.generated(evolve(network, nodes=network.nodes * factor)) for factor in (1, 10)]
    small, large = (bench.call(job, path, *arguments) for path in paths)
    ratios = large.seconds / small.seconds, large.megabytes / small.megabytes
    return (
        " ".join([job.__name__, *arguments]),
        paths[0].stem,
        cell(small),
        cell(large),
        *(f"{ratio:.1f}×" for ratio in ratios),
        *_GROWTH.judge(max(ratios))[1:],
    )
