"""What failure cases newly do to the loads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import asdict, evolve, frozen
from numpy.typing import NDArray

from fluidgraph_core import Diagnostic, Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints
from fluidgraph_plugins.outages.marks import Marks

FIGURES = np.dtype(
    [
        ("supported", bool),
        # Loads, by the worst that is new to each. One that is `worsened` was low already, and falls under its mark.
        ("unreachable", np.int32),
        ("low_pressure", np.int32),
        ("low_flow", np.int32),
        ("worsened", np.int32),
        ("affected_flow", float),  # what the first three kinds required when they were harmed
        ("on_storage", np.int32),  # loads that are newly left on tanks alone
        ("storage_flow", float),
        ("storage_hours", float),  # until the first tank is empty
        ("first_harm", float),  # seconds from the start of the outage
        ("undelivered_volume", float),
        ("undelivered_flow", float),  # at an instant
        ("lost_volume", float),  # through the case's leaks
        ("load_hours", float),
        ("lowest_pressure", float),  # at a harmed load
        ("tanks_emptied", np.int32),  # beyond those that normal running empties
        ("harmed_for", float),  # seconds in which any load is harmed
        ("solved_for", float),
    ],
    align=True,
)
"""The columns of a case. NaN is null."""
_OVER_TIME = ("undelivered_volume", "lost_volume", "load_hours", "harmed_for", "solved_for")
WORSENED = 1
"""The least grade of harm. The others are the failing statuses."""


def blank_figures(cases: int, over_time: bool = False) -> NDArray[np.void]:
    """Those of cases that harm nobody."""
    figures = np.zeros(cases, FIGURES)
    elsewhere = ("undelivered_flow",) if over_time else _OVER_TIME
    for name in ("storage_hours", "first_harm", "lowest_pressure", *elsewhere):
        figures[name] = np.nan
    figures["supported"] = True
    return figures


@frozen(eq=False, kw_only=True)
class Harm:
    """A batch of cases. One that ends unsolved keeps what it found until then. The tables are there if asked for."""

    figures: NDArray[np.void]
    statuses: Codes | None = None
    """[case, load]. Over time, a load's worst while it is harmed."""
    grades: Codes | None = None
    """[case, load]: the worst harm, or 0."""
    stored: Flags | None = None
    """[case, load]: whether tanks alone supply the load."""
    first_harmed: Floats | None = None
    seconds_harmed: Floats | None = None
    """These two are by [case, load], over time."""
    empty_at: Floats | None = None
    """[case, tank]: seconds from the start of the outage."""
    warnings: tuple[tuple[int, Diagnostic], ...] = ()
    """Those of a third party's topology checkers, each with its case."""

    @property
    def harmed(self) -> Flags | None:
        return None if self.grades is None else self.grades > 0

    @property
    def worsened(self) -> Flags | None:
        return None if self.grades is None else self.grades == WORSENED

    @property
    def tables(self) -> dict[str, Any]:
        """All that is by case."""
        return {name: table for name, table in asdict(self, recurse=False).items() if isinstance(table, np.ndarray)}

    @classmethod
    def joined(cls, harms: Sequence["Harm"]) -> "Harm":
        """Of batches with the same tables, and no warnings."""
        if len(harms) == 1:
            return harms[0]
        tables: dict[str, Any] = {
            name: np.concatenate([each.tables[name] for each in harms]) for name in harms[0].tables
        }
        return cls(**tables)

    def take(self, cases: Ints) -> "Harm":
        return evolve(self, **{name: table.take(cases, axis=0) for name, table in self.tables.items()})

    def put(self, cases: Flags, other: "Harm") -> None:
        """Replace some cases."""
        for name, table in other.tables.items():
            getattr(self, name)[cases] = table

    def give_up(self, cases: Flags) -> None:
        """Make some cases unsolved from the start."""
        if not cases.any():
            return
        self.figures[cases] = blank_figures(1, self.empty_at is not None)
        self.figures["supported"][cases] = False
        for name in ("undelivered_flow", "affected_flow"):
            self.figures[name][cases] = np.nan
        for name, table in self.tables.items():
            if name != "figures":
                table[cases] = {"statuses": Status.UNSUPPORTED, "first_harmed": np.nan, "empty_at": np.nan}.get(name, 0)


@frozen(eq=False)
class Baseline:
    """How things stand before the failures that are studied."""

    statuses: Codes
    stored: Flags
    """These two are by load."""
    marks: Marks
    pressure_driven: bool
    """Whether a fixed demand falls with the pressure under its mark, as an outage cannot force water through."""
