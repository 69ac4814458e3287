"""One run over time, with or without an outage."""

from fluidgraph_plugins.simulation.basis import Basis, basis_of
from fluidgraph_plugins.simulation.events import Event
from fluidgraph_plugins.simulation.report import SimulationResult
from fluidgraph_plugins.simulation.rows import LoadHistory, TankHistory
from fluidgraph_plugins.simulation.run import run_outage, simulate

__all__ = ["Basis", "Event", "LoadHistory", "SimulationResult", "TankHistory", "basis_of", "run_outage", "simulate"]
