"""Choosing a few cases that stand for many."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], count: int) -> Sequence[T]:
    """About `count` of the items, evenly spaced."""
    return items[:: max(1, len(items) // count)]
