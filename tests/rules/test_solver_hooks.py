"""A third party's solver, with its own ways through many cases, through time and through fire flows."""

import math

import numpy as np
import pytest

from fluidgraph_core import Engine, InputError, Solver, default_engine
from fluidgraph_core.testing import STARTER
from fluidgraph_plugins.outages import BatchJudge, Stepper
from fluidgraph_plugins.outages.fires import FireSolver
from fluidgraph_plugins.reliability import fire_flow, sweep
from fluidgraph_plugins.simulation import simulate
from tests.rules.test_plugins import plugin
from tests.support import EXAMPLES


def looped(kind):
    return default_engine().registry.get(kind, "looped")


def engine_with(**hooks):
    engine = Engine([plugin("Own", solvers=[Solver("own", looped("solvers").solve)], **hooks)])
    assert engine.registry.failures(*engine.registry.kinds) == []
    return engine


def noting(calls, function):
    return lambda *arguments: (calls.append(arguments), function(*arguments))[1]


def test_its_judge_gets_the_cases_in_batches():
    batches = []
    judge = BatchJudge("own", lambda solved, baseline: noting(batches, looped("judges").prepare(solved, baseline)))
    results = []
    for engine in (engine_with(judges=[judge]), engine_with()):
        results.append(sweep(engine.load(EXAMPLES / "ring.toml"), solver="own", threads=1, engine=engine).to_columns())
    assert sum(len(failures) for failures, _detailed in batches) == len(results[0]["failed"]) > len(batches)
    assert results[0]["affected_flow"] == pytest.approx(results[1]["affected_flow"])
    assert max(results[0]["affected_flow"]) > 0


def test_its_stepper_runs_the_network_over_time_and_without_one_that_is_refused():
    runs = []
    engine = engine_with(steppers=[Stepper("own", noting(runs, looped("steppers").prepare))])
    network = engine.load(EXAMPLES / "town.inp")
    levels = [simulate(network, until="6 h", solver=name, engine=engine).trace.levels for name in ("own", "looped")]
    assert ([arguments[2:] for arguments in runs], np.array_equal(*levels)) == ([(0, 6 * 3600)], True)
    with pytest.raises(InputError, match="single instants"):
        simulate(network, solver="own", engine=engine_with())


def test_its_fire_solver_answers_the_search():
    def prepare(situation, limits):
        def try_fires(fires, may_steer):
            fires["pressure"] = 400e3 - 1e8 * fires["flow"] ** 2
            fires["limit"] = len(situation.network.links) + fires["node"]
            fires["solved"], fires["holds"], fires["is_most"] = True, fires["pressure"] >= limits.residual, False

        return try_fires

    engine = engine_with(fire_solvers=[FireSolver("own", prepare)])
    result = fire_flow(engine.load_text(STARTER), ["J1"], residual="150 kPa", solver="own", engine=engine)
    assert result.to_dict()["hydrants"][0]["available_flow"] == pytest.approx(math.sqrt(250e3 / 1e8), rel=0.005)


@pytest.mark.parametrize("kind", ["judges", "steppers", "fire_solvers"])
def test_a_descriptor_of_another_type_is_refused_by_name(kind):
    registry = Engine([plugin("Careless", **{kind: [Solver("own", print)]})]).registry
    assert [failure.context["plugin"] for failure in registry.failures(kind)] == ["Careless"]
