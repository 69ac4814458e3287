"""Providing all the solver's kernels at once, so that no study compiles after the first."""

from functools import cache

import numpy as np

from fluidgraph_core import Link, Network, Node, Situation
from fluidgraph_core.model import Fluid, Options, Times
from fluidgraph_plugins.outages.fires import FIRE, FireLimits
from fluidgraph_plugins.solvers.looped.fires import FiresInLanes
from fluidgraph_plugins.solvers.looped.kernels.compiling import provide_together
from fluidgraph_plugins.solvers.looped.kernels.fire.batches import try_fires
from fluidgraph_plugins.solvers.looped.kernels.instants import judge_instants
from fluidgraph_plugins.solvers.looped.kernels.time_loop import run_cases
from fluidgraph_plugins.solvers.looped.over_time.normal import NormalRun
from fluidgraph_plugins.solvers.looped.over_time.scheduling import TimedModel


@cache
def provide_kernels() -> None:
    provide_together("solver", (run_cases, judge_instants, try_fires), rehearse)


def rehearse() -> None:
    """Reach every entry point on a tank with one tap. The small ones that lay it out do run, and are compiled so."""
    tank = Node(id="tank", type="tank", elevation=10.0, level=1.0, min_level=0.0, max_level=2.0, diameter=1.0)
    network = Network(
        name="rehearsal",
        options=Options(),
        fluid=Fluid(density=1000.0),
        times=Times(),
        nodes=(tank, Node(id="tap", type="junction", elevation=0.0, demand=1e-3)),
        links=(Link(id="pipe", type="pipe", start="tank", end="tap", resistance=1e6),),
    )
    fires = np.zeros(1, FIRE)
    FiresInLanes(Situation(network), FireLimits(0.0, np.zeros(2), None))(fires, True)
    NormalRun(TimedModel(network), Situation(network), 0, 0)
