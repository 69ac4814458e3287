"""Judged cases, held as columns and turned into rows only when they are read."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.reliability.running.batches import STORED, TALLY, Tallies
from fluidgraph_plugins.reliability.running.bits import Bits, members


@frozen
class AffectedLoads:
    """The ids behind a case's counts."""

    unreachable: tuple[str, ...]
    low_pressure: tuple[str, ...]
    low_flow: tuple[str, ...]
    on_storage: tuple[str, ...]


@frozen
class SweepCase:
    """What a failure newly does to the loads. Where it is unsolved, every figure is null."""

    failed: tuple[str, ...]
    supported: bool
    unreachable: int | None = None
    low_pressure: int | None = None
    low_flow: int | None = None
    affected_flow: float | None = None
    on_storage: int | None = None
    """The loads that are newly left on tanks alone."""
    storage_flow: float | None = None
    storage_hours: float | None = None
    """The least time that any of them has left; null where none is on a tank that drains."""
    loads: AffectedLoads | None = None
    """Only if load lists were asked for."""

    @property
    def harmful(self) -> bool:
        """An unsolved case is never harmless."""
        return not self.supported or any((self.unreachable, self.low_pressure, self.low_flow, self.on_storage))

    def to_dict(self) -> dict[str, Any]:
        row: dict[str, Any] = {"failed": list(self.failed)} | {name: getattr(self, name) for name in TALLY.names or ()}
        if self.loads:
            row["loads"] = {name: list(getattr(self.loads, name)) for name in AffectedLoads.__match_args__}
        return row


class CaseTable:
    """Collects cases batch by batch."""

    def __init__(self, load_ids: Sequence[str] | None) -> None:
        """Without `load_ids`, only the counts are kept."""
        self._load_ids = load_ids
        self._failures: list[Ints] = []
        self._tallies: list[Tallies] = [np.empty(0, TALLY)]
        self._affected: list[Ints] = []
        self._sizes: list[Ints] = []

    def add(self, failures: Ints, tallies: Tallies, newly: Bits, chosen: Flags | slice = slice(None)) -> None:
        self._failures.append(failures[chosen])
        self._tallies.append(tallies[chosen])
        if self._load_ids is not None:
            sets = newly[chosen]
            rows, loads = members(sets.reshape(len(sets) * (STORED + 1), sets.shape[2]))
            self._affected.append(loads.astype(np.int32))
            self._sizes.append(np.bincount(rows, minlength=len(sets) * (STORED + 1)))

    def ranking(self) -> Ints:
        """Worst first: the unsolved, then by the flow that loses service, then by the flow left on storage."""
        tallies = np.concatenate(self._tallies)
        worst = ("affected_flow", "unreachable", "low_pressure", "low_flow", "storage_flow")
        keys = (tallies["supported"], *(-tallies[name] for name in worst), tallies["storage_hours"])
        return np.lexsort(keys[::-1])

    def ranked(self, references: Sequence[str]) -> list[SweepCase]:
        cases = self.rows(references)
        return [cases[index] for index in self.ranking().tolist()]

    def rows(self, references: Sequence[str]) -> list[SweepCase]:
        """In the order in which they were added."""
        failures = (row for table in self._failures for row in table.tolist())
        cases = []
        for row, tally, loads in zip(failures, np.concatenate(self._tallies).tolist(), self._lists(), strict=False):
            failed = tuple(references[element] for element in row if element >= 0)
            supported, *figures, hours = tally
            figures += [hours if hours < np.inf else None, loads]
            cases.append(SweepCase(failed, True, *figures) if supported else SweepCase(failed, False))
        return cases

    def _lists(self) -> Iterator[AffectedLoads | None]:
        while self._load_ids is None:
            yield None
        ids = np.array(self._load_ids, object)
        for affected, sizes in zip(self._affected, self._sizes, strict=True):
            named = ids[affected].tolist()
            ends = np.cumsum(sizes).tolist()
            lists = [tuple(named[first:last]) for first, last in zip([0, *ends], ends, strict=False)]
            yield from (AffectedLoads(*lists[at : at + STORED + 1]) for at in range(0, len(lists), STORED + 1))
