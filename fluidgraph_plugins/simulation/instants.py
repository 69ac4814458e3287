"""What the run tells an analysis of one instant: the state that is reached, and what lies ahead."""

from attrs import evolve

from fluidgraph_core import Engine, Network
from fluidgraph_core.descriptors import Simulator
from fluidgraph_plugins.clock import Time, time_of


def reach(engine: Engine, network: Network, at: Time) -> Network:
    return evolve(network, at=float(time_of(network, at, "at")), is_instant=True)


simulator = Simulator("run", reach, lambda engine, situation, solver, _: engine.result(engine.solve(situation, solver)))
