"""Fire flow at time zero, against EPANET's toolkit homing in by the hydrant-test formula."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import Watch
from benchmarks.peers.hydrants import RESIDUAL, Hydrants
from benchmarks.races import Race
from benchmarks.sampling import spread
from benchmarks.tables import Table
from fluidgraph_core import load
from fluidgraph_plugins.reliability import fire_flow

_SAMPLE = 60


def epanet_fires(watch: Watch, path: Path) -> None:
    with closing(Hydrants(path)) as epanet:
        nodes = spread(epanet.nodes, _SAMPLE)
        with watch.running():
            for node in nodes:
                epanet.available_flow(node)
    watch.cases = len(nodes)


def our_fires(watch: Watch, path: Path, threads: int) -> None:
    with closing(Hydrants(path)) as epanet:
        ids = [*map(epanet.node_id, epanet.nodes)]
    network = load(path, at=0)
    with watch.running():
        hydrants = fire_flow(network, ids, residual=f"{RESIDUAL} m", threads=threads).to_dict()["hydrants"]
    watch.cases = sum(hydrant["supported"] for hydrant in hydrants)


def tables(bench: Bench) -> Iterator[Table]:
    tuned_to = ("ltown", "ky8", "net6", "bwsn2")
    # With pressure-driven demand, EPANET would shrink the fire's flow too.
    return Race("Fire flow", epanet_fires, our_fires, tuned_to, 20, 10, pressure_driven=False).tables(bench)
