"""What each output format costs, against CSV and against a tenth of the size."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import FLUIDGRAPH, Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE, Generated
from benchmarks.tables import JUDGED, Table, Target, ratio_row
from fluidgraph_core import analyze, load
from fluidgraph_plugins.writers import save

_FILES = ("xlsx", "gpkg", "geojson")
_SIZES = (Generated("grid", 20_000, "inp"), Generated("grid", 2000, "inp"))


def saving(watch: Watch, path: Path, target: Path) -> None:
    result = analyze(load(path, min_pressure=MIN_PRESSURE))
    save(result, target)  # the first time, it imports its library and makes the result's rows
    with watch.running():
        save(result, target)


def tables(bench: Bench) -> Iterator[Table]:
    for path in bench.public("bwsn2"):
        sweep = (FLUIDGRAPH, "sweep", path, "--at", "0:00", "--min-pressure", MIN_PRESSURE)
        csv, *others = (bench.once(*sweep, "-o", bench.scratch / f"sweep.{suffix}") for suffix in ("csv", *_FILES))
        rows = [ratio_row(suffix, cost, csv, Target(most=3)) for suffix, cost in zip(_FILES, others, strict=True)]
        yield Table(f"The sweep of {path.stem}, from file to file", ("Format", "That format", "CSV", *JUDGED), rows)
    if bench.quick:
        return
    rows = []
    for suffix in ("csv", *_FILES):
        large, small = (bench.call(saving, bench.generated(size), bench.scratch / f"a.{suffix}") for size in _SIZES)
        rows.append(ratio_row(suffix, large, small, Target(most=12)))
    yield Table("Saving an analysis", ("Format", *(f"{size.nodes:,} nodes" for size in _SIZES), *JUDGED), rows)
