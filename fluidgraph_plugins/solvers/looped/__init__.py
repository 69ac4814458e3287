"""The looped solver: any network, to a millimetre of head, at an instant or over time. numba loads on first use."""

from fluidgraph_core import Engine, Obstacle, Situation, Solved, Solver, State
from fluidgraph_plugins.outages import Baseline, BatchJudge, Judge, Runs, Stepper
from fluidgraph_plugins.outages.fires import FireLimits, FireSolver, TryFires


def solve(situation: Situation) -> State | Obstacle:
    from fluidgraph_plugins.solvers.looped.analysis import analyse

    return analyse(situation)


def judge(base: Solved, baseline: Baseline) -> Judge:
    from fluidgraph_plugins.solvers.looped.instant_cases import judge_for

    return judge_for(base, baseline)


def run(engine: Engine, situation: Situation, start: int, until: int) -> Runs:
    from fluidgraph_plugins.solvers.looped.over_time.runs import LoopedRuns

    return LoopedRuns(engine, situation, start, until)


def fire_trials(situation: Situation, limits: FireLimits) -> TryFires:
    from fluidgraph_plugins.solvers.looped.fires import FiresInLanes

    return FiresInLanes(situation, limits)


solver = Solver("looped", solve, priority=0)
batch_judge = BatchJudge("looped", judge)
stepper = Stepper("looped", run)
fire_solver = FireSolver("looped", fire_trials)
