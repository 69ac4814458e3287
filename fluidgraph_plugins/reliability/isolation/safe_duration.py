"""How long an outage may last before it, or the day after it, harms anyone."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Flags, Floats, Ints
from fluidgraph_plugins.clock import DAY
from fluidgraph_plugins.execution import Job
from fluidgraph_plugins.outages import Cases, Evaluator, Stop

LONGEST = 7 * DAY
RECOVERY = DAY
RESOLUTION = 60
_FIRST_TRIALS, _LATER_TRIALS = 7, 3
_BATCH = 32


@frozen
class Window:
    start: int
    safe_duration: int | None
    """Null if it is safe for seven days."""
    supported: bool = True
    """False where a longer outage has no solution, rather than a harm that was seen."""


def safe_windows(
    job: Job, evaluator: Evaluator, elements: list[int], spared: Flags, starts: Sequence[int], asked: int
) -> list[Window]:
    """The first harm of an endless outage bounds each. Shorter ones, `asked` among them, are tried up to that bound.

    They may harm too, as tanks stay low or refill at the morning peak, and a longer one is not always the worse.
    """

    def harm_after(begins: Ints, durations: Ints) -> tuple[Floats, Flags]:
        """By case: when it first harms or loses its solution, or else NaN; and whether it was a harm."""
        cases = Cases.failing([elements] * len(begins), begins, durations, durations + RECOVERY, Stop.AT_FIRST_HARM)
        batches = [cases[first : first + _BATCH] for first in range(0, len(cases), _BATCH)]
        found = np.concatenate([each["figures"] for _cases, each in job.map(_figures, (evaluator, spared), batches)])
        seen = ~np.isnan(found["first_harm"])
        return np.where(seen | found["supported"], found["first_harm"], found["solved_for"]), seen

    begins = np.array(starts, np.int64)
    first, seen = harm_after(begins, np.full(len(begins), LONGEST))
    safe, unsafe = np.zeros(len(begins), np.int64), np.fmin(first, LONGEST).astype(np.int64) + 1
    trials = [
        {min(asked, bound)} if np.isnan(harm) else {min(asked, bound), *_steps(0, bound, _FIRST_TRIALS)}
        for bound, harm in zip((unsafe - 1).tolist(), first.tolist(), strict=True)
    ]
    while tried := [(window, lasts) for window, each in enumerate(trials) for lasts in sorted(each) if lasts]:
        windows, durations = np.array(tried).T
        for (window, lasts), harm, was_seen in zip(tried, *harm_after(begins[windows], durations), strict=True):
            if lasts < unsafe[window] and np.isnan(harm):
                safe[window] = lasts
            elif lasts < unsafe[window]:
                unsafe[window], seen[window] = lasts, was_seen
        safe[np.isnan(first) & (unsafe > LONGEST)] = LONGEST
        trials = [
            _steps(low, high, _LATER_TRIALS + 1) - {high} if high - low > RESOLUTION else set()
            for low, high in zip(safe.tolist(), unsafe.tolist(), strict=True)
        ]
    return [
        Window(start, None) if lasts == LONGEST else Window(start, lasts, was_seen)
        for start, lasts, was_seen in zip(starts, safe.tolist(), seen.tolist(), strict=True)
    ]


def _figures(shared: tuple[Evaluator, Flags], cases: Cases) -> dict[str, Any]:
    evaluator, spared = shared
    return {"figures": evaluator.evaluate(cases, spared=spared).figures}


def _steps(low: int, high: int, count: int) -> set[int]:
    return {low + (high - low) * step // count for step in range(1, count + 1)}
