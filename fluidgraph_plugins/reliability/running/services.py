"""When services are out. Their loads must be out at the same time, which a case's totals by load do not always tell."""

from typing import cast

import numpy as np
from attrs import frozen

from fluidgraph_core.arrays import Flags, Floats
from fluidgraph_plugins.outages import Cases, Evaluator, Harm, RunEvaluator


@frozen(eq=False)
class ServiceOutages:
    """By [case, service]. The last column is for the loss of any service, or of any load that belongs to none."""

    out: Flags
    seconds: Floats


def services_out(evaluator: Evaluator, cases: Cases, harm: Harm) -> Flags:
    """[case, service], as `Evaluator.out_of_service` is by load."""
    if evaluator.over_time:
        return service_outages(evaluator, cases, harm, for_any=False).out[:, :-1]
    return evaluator.services.out(evaluator.out_of_service(harm))


def service_outages(evaluator: Evaluator, cases: Cases, harm: Harm, for_any: bool = True) -> ServiceOutages:
    """A case is traced step by step only where its loads are out at different times, and enough of them to matter."""
    services = evaluator.services
    harmed, harmed_for = harm.tables["grades"] > 0, np.nan_to_num(harm.figures["harmed_for"])[:, np.newaxis]
    throughout = harmed & (evaluator.seconds_harmed(cases, harm) >= harmed_for)
    touched = services.count(harmed) > 0
    possible, certain = touched & services.out(harmed | evaluator.already_failing), touched & services.out(throughout)
    alone = harmed & ~services.covered
    any_certain = certain.any(axis=1) | (throughout & alone).any(axis=1) | (alone.any(axis=1) & ~touched.any(axis=1))
    out = np.column_stack([certain, any_certain])
    found = ServiceOutages(out, out * harmed_for)
    unclear = (possible & ~certain).any(axis=1) | (for_any & alone.any(axis=1) & ~any_certain)
    for case in np.flatnonzero(unclear).tolist():
        trace = cast(RunEvaluator, evaluator).trace(cases[case : case + 1])
        steps = trace.services_out(services, cases.start.item(case))
        found.out[case] |= steps.any(axis=0)
        found.seconds[case] = np.diff(trace.times) @ steps[:-1]
    return found
