"""Each time in a reply as text too, so that a model never turns seconds into a time of day."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from fluidgraph_plugins.clock import duration_text, time_text
from fluidgraph_plugins.studies import Page

_TIMES = {
    "start",
    "best_start",
    "safe_duration_start",
    "put_out_at",
    "since",
    "until",
    "time",
    "first_out",
    "dry_at",
    "empty_at",
    "latest",
}
"""These count from the start of the run, and the next from that of the outage."""
_DELAYS = {"first_harm", "first_harm_outside", "first_dry", "first_dry_outside"}
_DURATIONS = {
    "duration",
    "safe_duration",
    "dry_duration",
    "lasts_for",
    "earliest_harm",
    "earliest_dry",
    "latest_after",
    "repair_time",
}


def with_times(value: Any, clock_start: float = 0.0, start: float | None = None) -> Any:
    """Beside each such key comes `<key>_text`. A row without a `start` has that of what holds it."""
    if isinstance(value, Page) and not isinstance(value.items, str):
        return evolve(value, spell=lambda rows: with_times(list(value.spell(rows)), clock_start, start))
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return [with_times(row, clock_start, start) for row in value]
    if not isinstance(value, Mapping):
        return value
    clock_start, start, found = _number(value, "clock_start", clock_start) or 0.0, _number(value, "start", start), {}
    for key, item in value.items():
        found[key] = with_times(item, clock_start, start)
        if type(item) not in (int, float):
            continue
        if key in _TIMES:
            found[f"{key}_text"] = time_text(item, clock_start)
        elif key in _DELAYS and start is not None:
            found[f"{key}_text"] = f"{time_text(start + item, clock_start)}, after {duration_text(item)}"
        elif key in _DELAYS or key in _DURATIONS:
            found[f"{key}_text"] = duration_text(item)
    return found


def _number(row: Mapping[str, Any], key: str, otherwise: float | None) -> float | None:
    return row[key] if type(row.get(key)) in (int, float) else otherwise
