"""A job against EPANET's toolkit, for each case: on the networks that the solver was tuned to, and on others."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean

from attrs import frozen

from benchmarks.bench import Bench
from benchmarks.measuring import Cost, Job
from benchmarks.networks import Generated
from benchmarks.tables import JUDGED, Table, Target, ratio_row

AGAINST_EPANET = ("Network", "EPANET", "FluidGraph", *JUDGED)
_PUBLIC = ("ctown", "balerma", "marchi_rural", "ltown", "richmond", "ky10", "ky8", "micropolis", "biws")
"""All those of 400 links or more, but for the three largest."""
_KENTUCKY = tuple(f"ky{number}" for number in (1, 2, 4, 5, 6, 7, 9, 11, 13, 14))
_GENERATED = (Generated("tree", 2000, "inp", "daily"), Generated("grid", 900, "inp", "daily"))
_PRESSURE_DRIVEN = ("ctown", "ky10", "ky8")


@frozen
class Race:
    title: str
    theirs: Job
    ours: Job
    """Takes the file and the number of threads."""
    tuned_to: Sequence[str]
    need: float
    need_of_others: float
    """For the geometric means of those and of the others. Each network needs a third."""
    need_on_two_threads: float | None = None
    pressure_driven: bool = True

    def tables(self, bench: Bench) -> Iterator[Table]:
        epanet = {path: bench.call(self.theirs, path) for path in bench.public(*self.tuned_to)}
        yield self._table(bench, "one thread", epanet, 1, *_targets(self.need))
        if not bench.cpu_time and (self.need_on_two_threads or not bench.quick):
            yield self._table(bench, "two threads", epanet, 2, Target(), Target(self.need_on_two_threads))
        others = [*bench.public(*(name for name in _PUBLIC if name not in self.tuned_to))]
        groups = {"other networks": [*others, *map(bench.generated, _GENERATED)]}
        groups["Kentucky networks"] = [*bench.public(*_KENTUCKY)]
        if self.pressure_driven:
            paths = (*bench.public(*_PRESSURE_DRIVEN), *map(bench.generated, _GENERATED))
            groups["pressure-driven networks"] = [*map(bench.pressure_driven, paths)]
        for name, group in groups.items():
            epanet = {path: bench.call(self.theirs, path) for path in group}
            yield self._table(bench, f"one thread, {name}", epanet, 1, *_targets(self.need_of_others))

    def _table(
        self, bench: Bench, name: str, epanet: dict[Path, Cost], threads: int, each: Target, mean: Target
    ) -> Table:
        ours = {path: bench.call(self.ours, path, threads) for path in epanet}
        return race_table(f"{self.title}, for each case: {name}", epanet, ours, each, mean)


def race_table(title: str, epanet: dict[Path, Cost], ours: dict[Path, Cost], each: Target, mean: Target) -> Table:
    rows = [ratio_row(path.stem, epanet[path], ours[path], each) for path in ours]
    if rows:
        ratio = geometric_mean(epanet[path].seconds / ours[path].seconds for path in ours)
        rows.append(("Geometric mean", "", "", *mean.judge(ratio)))
    return Table(title, AGAINST_EPANET, rows)


def _targets(need: float) -> tuple[Target, Target]:
    return Target(need / 3), Target(need)
