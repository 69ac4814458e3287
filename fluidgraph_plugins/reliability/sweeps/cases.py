"""Judged cases, held as columns and turned into rows only when they are read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, repeat
from typing import Any

import numpy as np
from attrs import Factory, field, frozen

from fluidgraph_core import Doubt
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.model import failure_named
from fluidgraph_core.results import DOUBTS, plain_rows
from fluidgraph_plugins.outages.doubts import doubts_of
from fluidgraph_plugins.reliability.running.batches import (
    CASE,
    HARMS,
    KINDS,
    Batch,
    Detail,
    Figures,
    padded,
    worst_first,
)
from fluidgraph_plugins.reliability.running.bits import members
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy
from fluidgraph_plugins.reliability.running.tolerance import tolerance

NAMES: tuple[str, ...] = tuple(name for name in CASE.names or () if name not in ("start", *DOUBTS))
_ROW: dict[str, Any] = dict.fromkeys(("failed", *NAMES, "start", "critical_loads", "doubts"))
"""A dict is copied several times as fast as it is built."""
_ZERO_IS_A_FINDING = (
    "supported",
    "first_harm",
    "earliest_harm",
    "first_dry",
    "earliest_dry",
    "solved_for",
    "lowest_pressure",
)


@frozen
class AffectedLoads:
    """The ids behind a case's counts."""

    unreachable: tuple[str, ...]
    low_pressure: tuple[str, ...]
    high_pressure: tuple[str, ...]
    low_flow: tuple[str, ...]
    on_storage: tuple[str, ...]
    worsened: tuple[str, ...]
    spells: Mapping[str, Any] = field(factory=dict, eq=False, repr=False)
    """Over time, by kind: `[load, 4]` seconds, until it is first harmed and for which it is, and the same for dry."""
    emptied: Mapping[str, float] = field(default=Factory(dict), eq=False)
    """By tank: the seconds until it is empty."""


@frozen
class SweepCase:
    """What a failure newly does to the loads. Each of `CASE` is an attribute, such as `first_harm`.

    An unsolved case has only what it found before its solution failed. All else is null.
    """

    failed: tuple[str, ...]
    figures: Mapping[str, Any] = field(hash=False)
    start: int | None = None
    """The one that leaves most undelivered, or that lasts least; null at an instant."""
    loads: AffectedLoads | None = None
    """Only if load lists were asked for."""
    critical_loads: tuple[str, ...] = ()
    """The critical loads that it harms."""
    taken_out: tuple[str, ...] | None = None
    """Where a group is among what has failed: the elements that are out."""
    services_out: tuple[str, ...] = ()
    tolerated: bool = False
    """Whether it harms only loads that their services can spare, and exchangers whose own branch has failed."""
    doubts: tuple[Doubt, ...] = field(default=(), kw_only=True)
    """Those that normal running does not have."""

    def __getattr__(self, name: str) -> Any:
        if name not in NAMES:
            raise AttributeError(name)
        return self.figures[name]

    @property
    def loads_harmed(self) -> int:
        return sum(self.figures[kind] or 0 for kind in HARMS)

    @property
    def harmful(self) -> bool:
        """An unsolved case is never harmless. At an instant, nor is one that leaves loads on tanks alone."""
        return not self.supported or bool(self.loads_harmed or (self.start is None and self.on_storage))

    @property
    def counts(self) -> bool:
        """Whether it stands in the way of a pass."""
        return bool(self.doubts) or (self.harmful and not self.tolerated)

    @property
    def fails(self) -> bool:
        """Whether it counts, and is known to do harm."""
        harms = self.loads_harmed or (self.supported and self.start is None and self.on_storage)
        return bool(harms) and not self.tolerated

    def to_dict(self) -> dict[str, Any]:
        row = _ROW.copy()
        row.update(self.figures)
        row["failed"], row["start"], row["critical_loads"] = list(self.failed), self.start, list(self.critical_loads)
        row["doubts"] = plain_rows(self.doubts) if self.doubts else []
        if self.taken_out is not None:
            row["taken_out"] = list(self.taken_out)
        if self.services_out or self.tolerated:
            row |= {"services_out": list(self.services_out), "tolerated": self.tolerated}
        if self.loads:
            row["loads"] = {kind: list(getattr(self.loads, kind)) for kind in KINDS}
        return row


class CaseTable:
    """Collects cases batch by batch."""

    def __init__(self, study: FailureStudy, list_loads: bool) -> None:
        self._over_time = study.timing.over_time
        self._study, self._verdicts = study, list[tuple[tuple[str, ...], bool]]()
        self._situation = study.evaluator.situation
        self._references = study.network.graph.references
        self._load_ids = study.basis.load_ids if list_loads else None
        self._tank_ids = [study.network.graph.node_ids[node] for node in study.evaluator.tanks.tolist()]
        self._failures: list[Ints] = []
        self._figures = bytearray()
        self._critical_ids, self._critical = study.basis.critical, list[tuple[str, ...]]()
        self._affected: list[tuple[Any, ...]] = []

    def add(self, failures: Ints, batch: Batch, chosen: Flags | None = None, owners: Ints | None = None) -> None:
        """`owners` are by [case, place], as `FailureStudy.owners`. By default they are those of the failures."""
        chosen = np.ones(len(failures), bool) if chosen is None else chosen
        self._failures.append(failures[chosen])
        self._figures += batch.figures.compress(chosen).tobytes()
        if self._study.has_spares:
            out, tolerated = tolerance(self._study, batch, self._study.owners[failures] if owners is None else owners)
            ids = [tuple(compress(self._study.evaluator.services.ids, row)) for row in out[chosen].tolist()]
            self._verdicts += zip(ids, tolerated[chosen].tolist(), strict=True)
        if self._critical_ids:
            self._critical += [tuple(compress(self._critical_ids, row)) for row in batch.critical[chosen].tolist()]
        if self._load_ids is not None:
            sets = batch.loads[chosen]
            rows, loads = members(sets.reshape(len(sets) * len(KINDS), sets.shape[2]))
            sizes = np.bincount(rows, minlength=len(sets) * len(KINDS))
            times: tuple[Any, Any] = None, None
            if self._over_time:
                counts = np.bitwise_count(batch.loads).sum(axis=(1, 2), dtype=np.int64)
                times = batch.spells[np.repeat(chosen, counts)], batch.empty_at[chosen]
            self._affected.append((loads.astype(np.int32), sizes, *times))

    def ranking(self) -> Ints:
        return worst_first(np.frombuffer(self._figures, CASE))

    def ranked(self) -> list[SweepCase]:
        cases = self.rows()
        return [cases[index] for index in self.ranking().tolist()]

    def rows(self) -> list[SweepCase]:
        """In the order in which they were added."""
        references, figures = self._references, np.frombuffer(self._figures, CASE)
        failures = (row for table in self._failures for row in table.tolist())
        starts = figures["start"].tolist() if self._over_time else repeat(None)
        lists = repeat(None) if self._load_ids is None else self._lists()
        return [
            SweepCase(
                (references[row[0]],) if len(row) == 1 and row[0] >= 0 else tuple(references[k] for k in row if k >= 0),
                value,
                start,
                loads if value["supported"] or self._over_time else None,
                critical,
                self._taken_out(row),
                *verdict,
                doubts=doubts,
            )
            for row, value, start, loads, critical, verdict, doubts in zip(
                failures,
                self._by_name(figures),
                starts,
                lists,
                self._critical or repeat(()),
                self._verdicts or repeat(((), False)),
                doubts_of(figures, references),
                strict=False,
            )
        ]

    def _taken_out(self, failures: list[int]) -> tuple[str, ...] | None:
        situation, groups = self._situation, self._situation.network.graph.groups
        if not groups or groups.keys().isdisjoint(failures):
            return None
        out = situation.failing(number for number in failures if number >= 0).failed - situation.failed
        return tuple(self._references[number] for number in sorted(out - groups.keys()))

    def _by_name(self, figures: Figures) -> list[dict[str, Any]]:
        """Most cases differ from a harmless one in few figures, so each starts as a copy of that."""
        if not len(figures):
            return []
        harmless, unsolved = np.isnan(figures["earliest_harm"]).argmax(), ~figures["supported"]
        columns = {name: (figures[name], self._nulls(name, figures[name], unsolved)) for name in NAMES}
        usual = {name: None if null[harmless] else values.item(harmless) for name, (values, null) in columns.items()}
        rows = [usual.copy() for _ in range(len(figures))]
        for name, (values, null) in columns.items():
            others = np.flatnonzero(~null if null[harmless] else null | (values != values[harmless]))
            for row, value in zip(
                others.tolist(), np.where(null[others], np.array(None), values[others]).tolist(), strict=True
            ):
                rows[row][name] = value
        return rows

    def _nulls(self, name: str, values: Any, unsolved: Flags) -> Flags:
        null: Flags = ~np.isfinite(values)
        if self._over_time:
            null |= unsolved & (values == 0) & (name not in _ZERO_IS_A_FINDING)
        elif name != "supported":
            null |= unsolved | (name in ("tanks_emptied", "unsolved_starts"))
        return null

    def _lists(self) -> Iterator[AffectedLoads]:
        ids = np.array(self._load_ids, object)
        for affected, sizes, spells, empty_at in self._affected:
            named, ends = ids[affected].tolist(), np.cumsum(sizes).tolist()
            parts = list(map(slice, [0, *ends], ends))
            for case in range(len(parts) // len(KINDS)):
                own = dict(zip(KINDS, parts[case * len(KINDS) : (case + 1) * len(KINDS)], strict=True))
                lists: dict[str, Any] = {kind: tuple(named[part]) for kind, part in own.items()}
                if self._over_time:
                    lists["spells"] = {kind: spells[own[kind]] for kind in HARMS if lists[kind]}
                    times = zip(self._tank_ids, empty_at[case].tolist(), strict=True)
                    lists["emptied"] = {id: time for id, time in times if time >= 0}
                yield AffectedLoads(**lists)


def failure_cases(study: FailureStudy, failures: Iterable[Iterable[str]]) -> list[SweepCase]:
    """What each list of ids does when they fail together, with the loads that it affects, in the order given."""
    numbers = [
        [failure_named(study.network, id) for id in ([ids] if isinstance(ids, str) else ids)] for ids in failures
    ]
    return [case for _index, case in sorted(ranked_cases(study, numbers), key=lambda row: row[0])]


def ranked_cases(
    study: FailureStudy, failures: Sequence[Sequence[int]], owners: Sequence[int] | None = None
) -> list[tuple[int, SweepCase]]:
    """The same for element numbers, worst first. Each comes with the index of its list.

    `owners` says for each list whose own branch it is work on, as `FailureStudy.owners` does.
    """
    by_size = sorted(range(len(failures)), key=lambda index: -len(failures[index]))
    batches = padded([failures[index] for index in by_size], study.batch_size(Detail.LOADS))
    table, first = CaseTable(study, list_loads=True), 0
    for elements, batch in study.judged(((each, each) for each in batches), len(failures), Detail.LOADS):
        some, first = by_size[first : first + len(elements)], first + len(elements)
        table.add(elements, batch, owners=None if owners is None else np.array([[owners[each]] for each in some]))
    rows = table.rows()
    return [(by_size[position], rows[position]) for position in table.ranking().tolist()]
