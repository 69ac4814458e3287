"""Choosing a programme, against the one study by which each programme is judged."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.measuring import Watch
from benchmarks.networks import MIN_PRESSURE
from benchmarks.tables import JUDGED, Table, Target, ratio_row
from fluidgraph_core import load
from fluidgraph_plugins.reliability import fire_flow, invest, risk

_VALVES = 20
_FIRE = {"residual": "20 psi", "flow": "500 gpm"}
_PRICES = [{"diameter (mm)": size, "cost (/m)": cost} for size, cost in ((150, 200), (200, 260), (300, 400))]


def valves(watch: Watch, path: Path, rates: Path, choosing: bool) -> None:
    """Two links in three have a valve at one end."""
    network = load(path, min_pressure=MIN_PRESSURE, data=[rates])
    there = [(link.id, link.start) for number, link in enumerate(network.links) if number % 3]
    with watch.running():
        if choosing:
            invest(network, budget=_VALVES, valve_cost=1, valves=there, threads=1).to_dict()
        else:
            risk(network, valves=there, threads=1).to_dict()


def fires(watch: Watch, path: Path, choosing: bool) -> None:
    network = load(path)
    with watch.running():
        if choosing:
            invest(network, budget=200_000, goal="fire", prices=_PRICES, threads=1, **_FIRE).to_dict()
        else:
            fire_flow(network, threads=1, **_FIRE).to_dict()


def tables(bench: Bench) -> Iterator[Table]:
    rows = []
    for path in bench.public("ctown"):
        choosing, ranking = (bench.call(valves, path, bench.rates(path), each) for each in (True, False))
        rows.append(ratio_row(path.stem, choosing, ranking, Target(most=30)))
    yield Table(f"`invest` in {_VALVES} valves", ("Network", "`invest`", "One `risk`", *JUDGED), rows)
    rows = [
        ratio_row(path.stem, bench.call(fires, path, True), bench.call(fires, path, False))
        for path in bench.public(*([] if bench.quick else ["ky8"]))
    ]
    yield Table(
        "`invest --goal fire` with three sizes of pipe", ("Network", "`invest`", "One `fireflow`", *JUDGED), rows
    )
