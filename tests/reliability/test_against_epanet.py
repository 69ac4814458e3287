"""Net3 in EPANET's toolkit: pairs of failures as steady states, and single failures over a whole day."""

import random
from contextlib import contextmanager
from functools import cache, partial
from itertools import combinations

import networkx
import pytest
from epanet import toolkit as en

from fluidgraph_core import load
from fluidgraph_plugins.reliability import sweep
from tests.support import NETWORKS, needs_shared
from tests.toolkit import opened

pytestmark = [needs_shared, pytest.mark.filterwarnings("ignore")]
MARK, FOOT = 25.0, 0.3048


@cache
def net3(at=0):
    return load(NETWORKS / "net3.inp", min_pressure=f"{MARK} m", at=at)


@contextmanager
def without(pipes):
    with opened(NETWORKS / "net3.inp") as project:
        for link in (en.getlinkindex(project, id) for id in pipes):
            en.setlinkvalue(project, link, en.INITSTATUS, 0)
        en.setoption(project, en.ACCURACY, 1e-6)
        en.openH(project)
        en.initH(project, 0)
        yield project


def heights(project):
    """Metres of pressure at each load."""
    nodes, value = range(1, en.getcount(project, en.NODECOUNT) + 1), partial(en.getnodevalue, project)
    return {
        en.getnodeid(project, n): FOOT * (value(n, en.HEAD) - value(n, en.ELEVATION))
        for n in nodes
        if en.getnodetype(project, n) == en.JUNCTION and value(n, en.FULLDEMAND) > 0
    }


@cache
def harm(pipes):
    """The loads cut off and those short of pressure. EPANET would go on drawing the demand of the former."""
    network = net3()
    graph = networkx.Graph((k.start, k.end) for k in network.instant.links if k.state == "open" and k.id not in pipes)
    graph.add_nodes_from(node.id for node in network.nodes)
    graph.add_edges_from(("supply", node.id) for node in network.nodes if node.type != "junction")
    dry = set(graph) - networkx.node_connected_component(graph, "supply")
    with without(pipes) as project:
        en.runH(project)
        cut_off = dry.intersection(heights(project))
        for id in dry:
            en.setbasedemand(project, en.getnodeindex(project, id), 1, 0)
        en.initH(project, en.INITFLOW)
        en.runH(project)
        return cut_off, {id for id, height in heights(project).items() if height < MARK}


def test_sampled_pairs():
    result = sweep(net3(), order=2, list_loads=True)
    listed = {tuple(id.removeprefix("link:") for id in case.failed): case for case in result.cases}
    pairs = list(combinations([k.id for k in net3().instant.links if k.type == "pipe" and k.state == "open"], 2))
    draw, low_already = random.Random(0), harm(())[1]
    for pair in draw.sample(pairs, 100) + draw.sample([pair for pair in pairs if pair in listed], 60):
        cut_off, low = harm(pair)
        new = (cut_off | (low - low_already)).difference(*harm(pair[:1]), *harm(pair[1:]))
        if case := listed.get(pair):
            assert (set(case.loads.unreachable), set(case.loads.low_pressure)) == (cut_off, low - low_already), pair
            assert new or case.on_storage or case.worsened or cut_off & low_already, pair
        else:
            assert not new, pair


def hours_until_low(project):
    while (seconds := en.runH(project)) < 86400 and min(heights(project).values()) >= MARK:
        en.nextH(project)
    return seconds / 3600


@pytest.mark.parametrize("pipe", ["60", "329"])
def test_a_failure_flagged_for_storage_does_harm_when_epanet_has_it(pipe):
    (now,), (later,) = (sweep(net3(at), elements=[f"link:{pipe}"]).cases for at in (0, None))
    with without([pipe]) as project:
        hours = hours_until_low(project)
    assert now.on_storage == len(net3().instant.loads)
    assert later.first_harm / 3600 == pytest.approx(hours, abs=0.02)
