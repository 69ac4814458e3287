"""Judging batches of failure cases, at an instant or over time: what simulations and all studies build on."""

from fluidgraph_plugins.outages.candidates import commands_of
from fluidgraph_plugins.outages.harm import FIGURES, WORSENED, Baseline, Harm, blank_figures
from fluidgraph_plugins.outages.marks import GIVE_OR_TAKE, LEAST_MARK, Marks, Service, marks_after
from fluidgraph_plugins.outages.over_time import OutageStudy, advance, varies_with_time
from fluidgraph_plugins.outages.solver_hooks import OUTAGE, BatchJudge, Judge, Runs, Stepper
from fluidgraph_plugins.outages.study import Study
from fluidgraph_plugins.outages.trace import StateChange, Trace

__all__ = [
    "FIGURES",
    "GIVE_OR_TAKE",
    "LEAST_MARK",
    "OUTAGE",
    "WORSENED",
    "Baseline",
    "BatchJudge",
    "Harm",
    "Judge",
    "Marks",
    "OutageStudy",
    "Runs",
    "Service",
    "StateChange",
    "Stepper",
    "Study",
    "Trace",
    "advance",
    "blank_figures",
    "commands_of",
    "marks_after",
    "varies_with_time",
]
