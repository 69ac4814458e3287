"""The temperatures that a grade is given on."""

from decimal import Decimal
from typing import Literal

from attrs import evolve, frozen

Problem = Literal["too_long", "contradiction", "two_ambients", "two_surfaces", "implausible", "unread"]

ROUNDING = Decimal(1)
"""By how many °C two statements of one temperature may differ."""
_AMBIENT_RANGE = (-70, 65)
_HOTTEST_SURFACE = 1500
_MOST_BELOW_AMBIENT = 5


@frozen
class Readings:
    """All in °C. Where a note contradicts itself, they hold the least that is true whichever way it is mended."""

    ambient: Decimal | None = None
    surface: Decimal | None = None
    rise: Decimal | None = None
    problem: Problem | None = None
    quoted: tuple[Decimal, ...] = ()
    """The values that the problem is about."""
    doubts: tuple["Doubt", ...] = ()
    others: tuple["Readings", ...] = ()
    """Further joints, each with an ambient of its own."""


@frozen
class Doubt:
    """Another way to read the note. It matters if it grades higher."""

    text: str
    readings: Readings


def combine(ambient: Decimal | None, surface: Decimal | None, rise: Decimal | None) -> Readings:
    """The readings of one joint, checked against each other, with the rise worked out."""
    if ambient is not None and not is_weather(ambient):
        return Readings(ambient, surface, None, "implausible", (ambient,))
    if molten := tuple(value for value in (surface, rise) if value is not None and value > _HOTTEST_SURFACE):
        possible = None if surface in molten else surface
        return Readings(ambient, possible, None, "implausible", molten)
    readings = Readings(ambient, surface, rise)
    if ambient is not None and surface is not None:
        computed = surface - ambient
        if rise is not None and abs(rise - computed) > ROUNDING:
            return evolve(readings, rise=min(rise, computed), problem="contradiction", quoted=(computed, rise))
        readings = evolve(readings, rise=computed if rise is None else max(rise, computed))
    elif surface is not None and rise is not None and not is_weather(surface - rise):
        return evolve(readings, rise=None, problem="implausible", quoted=(surface, rise))
    elif ambient is not None and rise is not None:
        readings = evolve(readings, surface=ambient + rise)
    if readings.rise is not None and readings.rise < -_MOST_BELOW_AMBIENT:
        given = tuple(value for value in (ambient, surface, rise) if value is not None)
        return evolve(readings, problem="implausible", quoted=given)
    return readings


def is_weather(temperature: Decimal) -> bool:
    return _AMBIENT_RANGE[0] <= temperature <= _AMBIENT_RANGE[1]
