"""Which loads are worst off."""

import math
from collections.abc import Iterable

from fluidgraph_core import LoadResult, Status
from fluidgraph_plugins.reporting.model import Tone


def margin(value: float | None, minimum: float | None) -> float | None:
    return None if value is None or minimum is None else value - minimum


def worst_first(loads: Iterable[LoadResult]) -> list[LoadResult]:
    """By status, then by the least pressure (or flow) to spare, then by the largest demand."""

    def rank(load: LoadResult) -> tuple[int, float, float]:
        spare = -math.inf if load.pressure is None else load.pressure - (load.min_pressure or 0.0)
        if load.is_exchanger and load.min_flow:  # its pressure is not judged
            spare = (load.useful_flow or 0.0) / load.min_flow
        elif load.status == "HIGH_PRESSURE":
            spare = (load.max_pressure or 0.0) - (load.pressure or 0.0)
        return -Status[load.status], spare, -load.required_flow

    return sorted(loads, key=rank)


def in_service(status: str) -> bool:
    return Status[status] < Status.LOW_FLOW


def tone_of(statuses: Iterable[str]) -> Tone:
    worst = max((Status[status] for status in set(statuses)), default=Status.UNRATED)
    return "good" if worst == Status.NORMAL else "warning" if worst == Status.UNRATED else "bad"
