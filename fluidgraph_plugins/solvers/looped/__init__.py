"""The looped solver: any network, to a millimetre of head. numba loads when it first solves."""

from fluidgraph_core import Obstacle, Situation, Solved, Solver, State
from fluidgraph_plugins.outages import Baseline, BatchJudge, Judge


def solve(situation: Situation) -> State | Obstacle:
    from fluidgraph_plugins.solvers.looped.analysis import analyse

    return analyse(situation)


def judge(base: Solved, baseline: Baseline) -> Judge:
    from fluidgraph_plugins.solvers.looped.sweeping import judge_for

    return judge_for(base, baseline)


solver = Solver("looped", solve, priority=0)
batch_judge = BatchJudge("looped", judge)
