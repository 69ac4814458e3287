"""What the user's own scenario, or what has failed already, does with no outage on top. It is no fault of the model."""

from attrs import evolve

from fluidgraph_plugins.outages import Evaluator, evaluator_for, warm_situation


def against_the_model(evaluator: Evaluator) -> Evaluator | None:
    """One that judges the same situation by the model's own normal running. None if that is what it does already."""
    conditions, situation = evaluator.conditions, evaluator.situation
    if not (evaluator.over_time and (situation.outage or situation.changes)):
        return None
    change = situation.network.change
    model = warm_situation(conditions.engine, change.base if change else situation.network)
    own_marks = evaluator_for(evolve(conditions, situation=model, marks_from=None))
    return evaluator_for(evolve(conditions, situation=evolve(situation, now={}, actions=()), marks_from=own_marks))
