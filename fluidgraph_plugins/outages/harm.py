"""What failure cases newly do to the loads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import asdict, evolve, field, frozen
from numpy.typing import NDArray

from fluidgraph_core import Diagnostic, Network, Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints, floats
from fluidgraph_core.results import DOUBTS, Doubted, most_pressure
from fluidgraph_plugins.outages.marks import Marks

FIGURES = np.dtype(
    [
        ("supported", bool),
        # Loads, by the worst that is new to each. One that is `worsened` was low already, and falls under its mark.
        ("unreachable", np.int32),
        ("low_pressure", np.int32),
        ("high_pressure", np.int32),
        ("low_flow", np.int32),
        ("worsened", np.int32),
        ("dry", np.int32),  # those of any kind that are cut off, or at or under `Baseline.dry_below`
        ("affected_flow", float),  # the mean demand of the first four kinds
        ("customers", float),  # of the harmed loads
        ("customers_dry", float),
        ("on_storage", np.int32),  # loads that are newly left on tanks alone
        ("storage_flow", float),
        ("storage_hours", float),  # until the first tank is empty
        ("first_harm", float),  # seconds from the start of the outage
        ("first_dry", float),
        ("undelivered_volume", float),
        ("undelivered_flow", float),  # at an instant
        ("lost_volume", float),  # through the case's leaks
        ("load_hours", float),
        ("load_hours_dry", float),
        ("customer_hours", float),
        ("dry_customer_hours", float),
        ("lowest_pressure", float),  # at a harmed load
        ("pressure_rise", float),  # the most that any load stands above its highest normal pressure
        ("tanks_emptied", np.int32),  # beyond those that normal running empties
        ("harmed_for", float),  # seconds in which any load is harmed
        ("dry_for", float),
        ("solved_for", float),
        *((code, np.int64) for code in DOUBTS),  # the new ones, as `outages.doubts` packs them
    ],
    align=True,
)
"""The columns of a case. NaN is null."""
BY_CUSTOMER = ("customers", "customers_dry", "customer_hours", "dry_customer_hours")
"""These are null where no load states its customers."""
_HOURS = ("load_hours", "load_hours_dry", "customer_hours", "dry_customer_hours")
_OVER_TIME = ("undelivered_volume", "lost_volume", *_HOURS, "harmed_for", "dry_for", "solved_for")
SIGNALS = np.dtype(
    [(name, float) for name in ("tank_shift", "tank_drawdown", "margin_used", "vacuum_used", "head_rise")]
    + [("screened", bool)],
    align=True,
)
"""Rough signs of whether a case would fare otherwise at another time; they are no results.

`tank_shift` is the most that any tank differs from normal running, as a share of its volume, and `tank_drawdown` the
most that one is lower at the end of the outage. `margin_used` is the largest share that the case takes of a load's
least margin over the evaluator's span. It is not followed beyond 1. The next two are for a case of no length, and
infinite where its controls differ from normal running's: the same share of any node's least height above a vacuum, and
the most that any head is higher, in metres. A case that was `screened` was not run, and its signals are estimates.
"""
SPELL_GAP = 3600
"""Dry spells that are fewer seconds apart are one, from the start of the first to the end of the last."""
LONGER_THAN = 3 * 3600
DRY_SLACK = 1e-4
"""Metres. A load that draws next to nothing stands at its own level, and rounding must not give it water."""
_UNKNOWN = {"statuses": Status.UNSUPPORTED, "first_harmed": np.nan, "first_dry": np.nan, "empty_at": np.nan}
NOTABLE_RISE = 10.0
"""Metres above its highest normal pressure: worth reporting, and harm to a load that is too high already."""
WORSENED = 1
"""The least grade of harm. The others are the failing statuses."""


def has_water(pressure: Floats, dry_below: Floats | float, delivered: Floats, required: Floats) -> Flags:
    """A load whose pressure is not known has water if it gets all that it asks for."""
    wet: Flags = np.where(np.isnan(pressure), delivered >= required, pressure > dry_below)
    return wet


def blank_figures(cases: int, over_time: bool = False) -> NDArray[np.void]:
    """Those of cases that harm nobody."""
    figures = np.zeros(cases, FIGURES)
    elsewhere = ("undelivered_flow",) if over_time else _OVER_TIME
    for name in ("storage_hours", "first_harm", "first_dry", "lowest_pressure", *elsewhere):
        figures[name] = np.nan
    figures["supported"] = True
    return figures


def customers_of(network: Network, loads: Ints) -> Floats | None:
    """By load, if any states them. One that does not then counts as one."""
    nodes = loads[: len(loads) - len(network.graph.exchangers)].tolist()
    stated = [network.nodes[node].customers for node in nodes] + [None] * (len(loads) - len(nodes))
    if all(count is None for count in stated):
        return None
    return floats([1.0 if count is None else count for count in stated])


def most_pressures(network: Network, loads: Ints) -> Floats:
    """By load: the most that passes, which is infinite for one that states none."""
    stated = np.full(len(loads), np.nan)
    nodes = network.graph.drawing(loads).tolist()
    stated[: len(nodes)] = floats([network.nodes[node].max_pressure for node in nodes])
    return np.nan_to_num(most_pressure(stated), nan=np.inf, posinf=np.inf)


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
    dried: Flags | None = None
    """[case, load]: whether it is dry at some time while it is harmed."""
    first_harmed: Floats | None = None
    seconds_harmed: Floats | None = None
    first_dry: Floats | None = None
    seconds_dry: Floats | None = None
    seconds_interrupted: Floats | None = None
    """These five are by [case, load], over time. The last sums the dry spells of at least `Baseline.longer_than`."""
    signals: NDArray[np.void] | None = None
    """`SIGNALS` by case, over time."""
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
        for name in ("undelivered_flow", "affected_flow", "pressure_rise", *BY_CUSTOMER):
            self.figures[name][cases] = np.nan
        for name, table in self.tables.items():
            if name != "figures":
                table[cases] = _UNKNOWN.get(name, 0)


@frozen(eq=False)
class Baseline:
    """How things stand before the failures that are studied."""

    statuses: Codes
    stored: Flags
    """These two are by load."""
    marks: Marks
    pressure_driven: bool
    """Whether a fixed demand falls with the pressure under its mark, as an outage cannot force water through."""
    customers: Floats | None = None
    """By load, if any states them."""
    dry_below: float = 0.0
    """Pascals."""
    longer_than: int = LONGER_THAN
    most_pressure: Floats = field(kw_only=True)
    highest_pressure: Floats = field(kw_only=True)
    """These two are by load: what passes, and what it has at most with no failure. The last is NaN if unknown."""
    doubted: Doubted = field(factory=dict, kw_only=True)
    """The doubts that no case is charged with."""

    @property
    def has_maximums(self) -> bool:
        return bool(np.isfinite(self.most_pressure).any())

    @property
    def too_high(self) -> Flags:
        return self.highest_pressure > self.most_pressure

    def harmful_pressure(self, weight: float) -> Floats:
        """By load: that above which a case harms it."""
        return np.where(self.too_high, self.highest_pressure + NOTABLE_RISE * weight, self.most_pressure)

    def by_marks_of(self, other: "Baseline", its_loads: list[str], loads: list[str]) -> "Baseline":
        """To judge against another scenario's normal running."""
        theirs = dict(zip(its_loads, other.highest_pressure.tolist(), strict=True))
        highest = floats([theirs.get(id) for id in loads])
        return evolve(self, marks=other.marks.moved(its_loads, loads), highest_pressure=highest)
