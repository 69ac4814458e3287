"""The looped solver: any network, to a millimetre of head, at an instant or over time. numba loads on first use."""

from fluidgraph_core import Engine, InputError, Obstacle, Situation, Solved, Solver, State
from fluidgraph_core.language import _
from fluidgraph_plugins.outages import Baseline, BatchJudge, Judge, Runs, Stepper
from fluidgraph_plugins.outages.fires import FireLimits, FireSolver, TryFires


def _require_kernels() -> None:
    from numba import config

    if config.DISABLE_JIT:
        message = _("NUMBA_DISABLE_JIT is set, and the looped solver runs only as compiled code.")
        raise InputError.of("invalid_setting", message, _("Unset that variable."))
    from fluidgraph_plugins.solvers.looped.rehearsal import provide_kernels

    provide_kernels()


def solve(situation: Situation) -> State | Obstacle:
    _require_kernels()
    from fluidgraph_plugins.solvers.looped.analysis import analyse

    return analyse(situation)


def judge(base: Solved, baseline: Baseline) -> Judge:
    _require_kernels()
    from fluidgraph_plugins.solvers.looped.instant_cases import judge_for

    return judge_for(base, baseline)


def run(engine: Engine, situation: Situation, start: int, until: int) -> Runs:
    _require_kernels()
    from fluidgraph_plugins.solvers.looped.over_time.runs import LoopedRuns

    return LoopedRuns(engine, situation, start, until)


def fire_trials(situation: Situation, limits: FireLimits) -> TryFires:
    _require_kernels()
    from fluidgraph_plugins.solvers.looped.fires import FiresInLanes

    return FiresInLanes(situation, limits)


solver = Solver("looped", solve, priority=0)
batch_judge = BatchJudge("looped", judge)
stepper = Stepper("looped", run)
fire_solver = FireSolver("looped", fire_trials)
