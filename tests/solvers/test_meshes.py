"""What only large meshes reach: long columns in the factor, and a matrix of one lane."""

from contextlib import closing

import pytest

from benchmarks.networks import Generated
from benchmarks.peers.toolkit import Toolkit
from fluidgraph_core import analyze, load, load_text
from fluidgraph_plugins.solvers.looped import topology
from fluidgraph_plugins.solvers.looped.kernels import memory
from fluidgraph_plugins.solvers.looped.kernels.instants import judge_instants
from fluidgraph_plugins.solvers.looped.kernels.records import TIGHT_TOLERANCE
from fluidgraph_plugins.solvers.looped.steady_model import NO_FAILURE, NO_READING, SteadyModel
from fluidgraph_plugins.solvers.looped.tallying import NO_LOADS
from tests.solvers.networks import random_inp


def test_a_grid_of_2500_nodes_has_epanets_pressures_within_a_few_steps(tmp_path):
    (path := tmp_path / "grid.inp").write_text("\n".join(Generated("grid", 2500, "inp").lines()))
    network = load(path)
    metres = [node.pressure / network.instant.weight for node in analyze(network).loads]
    with closing(Toolkit(path)) as epanet:
        epanet.solve()
        assert sorted(metres) == pytest.approx(sorted(epanet.pressures[:-1]), abs=0.002)
    model = network.derived(SteadyModel).model
    with model.topology.work(model.plan, one_case=True) as work:
        judge_instants(model.plan, work, model.cold, NO_LOADS, NO_FAILURE, TIGHT_TOLERANCE, NO_READING)
        assert (len(work.single_matrix) > 0, work.progress["iterations"][0] <= 10) == (True, True)


def test_a_matrix_of_one_lane_gives_the_very_same_results(monkeypatch):
    def results():
        networks = [load_text(random_inp(seed, devices=0.3), "inp") for seed in range(25)]
        return [analyze(network, fail=fail).to_dict() for network in networks for fail in ([], [network.links[0].id])]

    usual = results()
    monkeypatch.setattr(topology, "allocate", lambda plan, loads, alone: memory.allocate(plan, loads))
    assert results() == usual
