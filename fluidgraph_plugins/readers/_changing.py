"""Laying new values over those that a file already states."""

from collections.abc import Mapping
from typing import Any

from fluidgraph_core.document import ALTERNATIVES


def merged(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Tables within are merged too. None states nothing."""
    shared = [key for key in above if isinstance(above[key], Mapping) and isinstance(below.get(key), Mapping)]
    stated = {key: value for key, value in above.items() if value is not None}
    return {**below, **stated, **{key: merged(below[key], above[key]) for key in shared}}


def changed(row: Mapping[str, Any], change: Mapping[str, Any]) -> dict[str, Any]:
    """An element with new values. A new law of friction, or a curve for a power, replaces the old one."""
    replaced = {key for group in ALTERNATIVES if any(change.get(key) is not None for key in group) for key in group}
    return merged({key: value for key, value in row.items() if key not in replaced} if replaced else row, change)
