"""The harm that a design allows for: to loads that a service can spare, and to an exchanger by its own branch."""

import numpy as np

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_plugins.reliability.running.batches import STORED, Batch
from fluidgraph_plugins.reliability.running.failure_study import FailureStudy


def tolerance(study: FailureStudy, batch: Batch, owners: Ints) -> tuple[Flags, Flags]:
    """[case, service]: whether the case puts it out. By case: whether it does harm, but only such as is allowed for."""
    evaluator, services = study.evaluator, study.evaluator.services
    sets = batch.lost | batch.worsened
    if evaluator.storage_is_harm:
        sets = sets | batch.loads[:, STORED]
    harmed = np.unpackbits(sets, axis=1, count=len(evaluator.loads)).view(bool)
    out = batch.services_out & (services.count(harmed) > 0)
    counting = np.column_stack([harmed & ~services.covered, np.zeros(len(harmed), bool)])  # -1 owns the last
    np.put_along_axis(counting, owners, False, axis=1)
    counts = counting.any(axis=1) | (out | batch.services_stored).any(axis=1)
    return out, harmed.any(axis=1) & batch.solved & ~counts
