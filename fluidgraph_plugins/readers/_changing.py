"""Laying new values over those that a file already states."""

from collections.abc import Mapping
from typing import Any

from fluidgraph_core.document import ALTERNATIVES


def merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Tables within are merged too. None states nothing."""
    result = dict(below)
    for key, value in above.items():
        if value is not None:
            is_nested = isinstance(below.get(key), dict) and isinstance(value, Mapping)
            result[key] = merged(below[key], value) if is_nested else value
    return result


def changed(row: Mapping[str, Any], change: Mapping[str, Any]) -> dict[str, Any]:
    """An element with new values. A new law of friction, or a curve for a power, replaces the old one."""
    for group in ALTERNATIVES:
        if not change.keys().isdisjoint(group) and any(change.get(key) is not None for key in group):
            row = {key: value for key, value in row.items() if key not in group}
    return merged(row, change)
