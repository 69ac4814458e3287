"""All pairs of failures in a ring of coils, against EPANET's toolkit on the same circuit."""

from collections.abc import Iterator
from contextlib import closing
from itertools import combinations
from math import pi
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench
from benchmarks.measuring import Watch
from benchmarks.peers import toolkit
from benchmarks.sampling import spread
from benchmarks.tables import JUDGED, Table, Target, ratio_row
from fluidgraph_core import Network, load_data
from fluidgraph_plugins.reliability import sweep

COILS = 200
_SAMPLE = 50
"""EPANET would take minutes over every pair, so it fails the pairs of this many links."""


def ring_of_coils(coils: int) -> Network:
    """Supply and return rings, a balancing valve after each coil, and three duty pumps with a standby."""

    def link(id: str, start: str, end: str, **keys: object) -> dict[str, Any]:
        return {"id": id, "from": start, "to": end, **keys}

    places, duties = range(coils + 1), ["P1", "P2", "P3"]
    junctions = [f"{side}{n}" for n in places for side in "SR"] + [f"M{n}" for n in places[1:]]
    return load_data(
        {
            "fluid": {"density": 1000.0},
            "defaults": {
                "pipe": {"length": 5.0, "diameter": 0.03 * coils**0.5, "hazen_williams": 130.0},
                "exchanger": {"required_flow": "2 L/s", "min_flow": "1.6 L/s", "design_drop": "60 kPa"},
                "inline_pump": {"curve": [[0.002 * coils / len(duties), 12.0]]},
            },
            "nodes": [
                {"id": "Vessel", "type": "expansion_vessel", "pressure": "1.5 bar"},
                *({"id": id, "type": "junction"} for id in junctions),
            ],
            "pipes": [
                link("Expansion", "Vessel", "R0"),
                *(link(f"{s}P{n}", f"{s}{n}", f"{s}{(n + 1) % len(places)}") for n in places for s in "SR"),
            ],
            "exchangers": [link(f"Coil{n}", f"S{n}", f"M{n}") for n in places[1:]],
            "valves": [link(f"V{n}", f"M{n}", f"R{n}", kv=11.0 + n % 3) for n in places[1:]],
            "inline_pumps": [
                *(link(id, "R0", "S0") for id in duties),
                link("Spare", "R0", "S0", state="closed", standby_for=duties),
            ],
        }
    )


def as_inp(network: Network) -> Iterator[str]:
    """The vessel is a reservoir, and a coil or a valve a short pipe with a minor loss, which the toolkit can close."""
    vessel, *junctions = network.nodes
    yield f"[OPTIONS]\nUnits LPS\n[RESERVOIRS]\n{vessel.id} {(vessel.pressure or 0.0) / network.instant.weight}"
    yield from ("[JUNCTIONS]", *(f"{node.id} 0" for node in junctions))
    for link in network.instant.links:
        ends = f"{link.id} {link.start} {link.end}"
        if link.curve:
            yield f"[PUMPS]\n{ends} HEAD {link.id}\n[STATUS]\n{link.id} {link.state}"
            yield f"[CURVES]\n{link.id} {1000 * link.curve[0][0]} {link.curve[0][1]}"
        elif link.resistance:
            yield f"[PIPES]\n{ends} 0.001 100 150 {link.resistance * 2 * (pi / 4 * 0.1**2) ** 2 / 1000}"
        else:
            yield f"[PIPES]\n{ends} {link.length} {1000 * (link.diameter or 0.0)} {link.hazen_williams}"


def epanet_pairs(watch: Watch, path: Path) -> None:
    with closing(toolkit.Toolkit(path)) as epanet:
        pairs = list(combinations(spread(epanet.open_pipes, _SAMPLE), 2))
        with watch.running():
            epanet.fail_pairs(*zip(*pairs, strict=True))
    watch.cases = len(pairs)


def our_pairs(watch: Watch, coils: int) -> None:
    network = ring_of_coils(coils)
    with watch.running():
        result = sweep(network, order=2, threads=1)
    watch.cases = result.examined - sum(not case.supported for case in result.cases)


def tables(bench: Bench) -> Iterator[Table]:
    path = bench.scratch / "ring_of_coils.inp"
    path.write_text("\n".join(as_inp(ring_of_coils(COILS))), encoding="utf-8")
    row = ratio_row(f"{COILS} coils", bench.call(epanet_pairs, path), bench.call(our_pairs, COILS), Target(5))
    yield Table(
        "Pairs of failures in a circuit, one thread, per case", ("Circuit", "EPANET", "FluidGraph", *JUDGED), [row]
    )
