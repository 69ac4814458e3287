"""Judging batches of failure cases, at an instant or over time: what simulations and all studies build on."""

from fluidgraph_plugins.outages.candidates import commands_of
from fluidgraph_plugins.outages.cases import FOREVER, Cases, Happening, Stop, events_of
from fluidgraph_plugins.outages.evaluator import Conditions, Evaluator
from fluidgraph_plugins.outages.harm import FIGURES, WORSENED, Baseline, Harm, blank_figures
from fluidgraph_plugins.outages.instants import InstantEvaluator
from fluidgraph_plugins.outages.marks import GIVE_OR_TAKE, LEAST_MARK, Marks, Service, marks_after
from fluidgraph_plugins.outages.over_time import RunEvaluator, advance, varies_with_time
from fluidgraph_plugins.outages.solver_hooks import BatchJudge, Judge, Runs, Stepper
from fluidgraph_plugins.outages.trace import StateChange, Trace
from fluidgraph_plugins.outages.warm import evaluator_for, instant_evaluator, run_evaluator, spanning, warm_situation

__all__ = [
    "FIGURES",
    "FOREVER",
    "GIVE_OR_TAKE",
    "LEAST_MARK",
    "WORSENED",
    "Baseline",
    "BatchJudge",
    "Cases",
    "Conditions",
    "Evaluator",
    "Happening",
    "Harm",
    "InstantEvaluator",
    "Judge",
    "Marks",
    "RunEvaluator",
    "Runs",
    "Service",
    "StateChange",
    "Stepper",
    "Stop",
    "Trace",
    "advance",
    "blank_figures",
    "commands_of",
    "evaluator_for",
    "events_of",
    "instant_evaluator",
    "marks_after",
    "run_evaluator",
    "spanning",
    "varies_with_time",
    "warm_situation",
]
