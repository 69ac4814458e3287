"""What failure cases newly do to the loads."""

from collections.abc import Callable

import numpy as np
from attrs import frozen

from fluidgraph_core import Network, Solved, Status
from fluidgraph_core.arrays import Codes, Flags, Floats, Ints


@frozen(eq=False, kw_only=True)
class Harm:
    """What each of a batch of failure cases newly does to the loads. Counts mean nothing where it is unsolved."""

    supported: Flags
    unreachable: Ints
    low_pressure: Ints
    low_flow: Ints
    affected_flow: Floats
    on_storage: Ints
    """The loads that are newly left on tanks alone."""
    storage_flow: Floats
    """Their required flow."""
    storage_hours: Floats
    """The least time that any of them has left; NaN where there are none."""
    statuses: Codes | None = None
    """[case, load]: every load's `Status`, if asked for."""
    stored: Flags | None = None
    """[case, load]: whether tanks alone supply the load; given along with `statuses`."""


@frozen(eq=False)
class Baseline:
    """By load: how things stand before the failures that are studied."""

    statuses: Codes
    stored: Flags


def harm_of(network: Network, baseline: Baseline, statuses: Codes, hours: Floats, detailed: bool) -> Harm:
    """Tally `[case, load]` tables of statuses and storage hours against the baseline."""
    required = network.instant.required_flow
    worse = (statuses > baseline.statuses) & (statuses >= Status.LOW_FLOW)
    stored = ~np.isnan(hours)
    left = stored & ~baseline.stored
    return Harm(
        supported=~(statuses == Status.UNSUPPORTED).any(axis=1),
        unreachable=(worse & (statuses == Status.UNREACHABLE)).sum(axis=1),
        low_pressure=(worse & (statuses == Status.LOW_PRESSURE)).sum(axis=1),
        low_flow=(worse & (statuses == Status.LOW_FLOW)).sum(axis=1),
        affected_flow=(worse * required).sum(axis=1),
        on_storage=left.sum(axis=1),
        storage_flow=(left * required).sum(axis=1),
        storage_hours=np.fmin.reduce(np.where(left, hours, np.nan), axis=1, initial=np.nan),
        statuses=statuses if detailed else None,
        stored=stored if detailed else None,
    )


Judge = Callable[[Ints, bool], Harm]
"""Takes `[case, failure]` element numbers, and whether each load's status is wanted. Threads may share one."""


@frozen
class BatchJudge:
    """A solver's quicker way through many cases than solving each in turn. `fluidgraph_judges` returns it."""

    name: str
    """That of the solver."""
    prepare: Callable[[Solved, Baseline], Judge]
