import subprocess
import sys

import pytest
from epanet import toolkit as en
from pytest import approx

from fluidgraph_core import analyze, load, load_text
from tests.solvers.equations import violations
from tests.solvers.networks import random_inp
from tests.support import EXAMPLES, NETWORKS, SHARED, needs_shared
from tests.toolkit import opened


def epanet_heads(path):
    with opened(path) as project:
        en.setoption(project, en.ACCURACY, 1e-6)
        en.setoption(project, en.EMITBACKFLOW, 0)
        en.openH(project)
        en.initH(project, 0)
        en.runH(project)
        if en.getstatistic(project, en.ITERATIONS) > en.getoption(project, en.TRIALS):
            raise RuntimeError("EPANET cannot solve it to this accuracy")
        nodes = range(1, en.getcount(project, en.NODECOUNT) + 1)
        return {en.getnodeid(project, node): en.getnodevalue(project, node, en.HEAD) for node in nodes}


def heads(result):
    return {node.node_id: node.head for node in result.nodes}


def test_the_town_example():
    assert heads(analyze(load(EXAMPLES / "town.inp"))) == approx(epanet_heads(EXAMPLES / "town.inp"), abs=1e-3)


def test_random_networks_agree_to_a_millimetre(tmp_path):
    compared = 0
    for seed in range(120):
        text = random_inp(seed, devices=0.12)
        result = analyze(load_text(text, "inp"))
        ours = heads(result)
        if None in ours.values() or "POWER" in text:  # EPANET feeds cut-off zones, and misreads kilowatts
            continue
        if any(link.type == "pbv" and not (link.flow or 0) > 0 for link in result.links):  # EPANET's would add head
            continue
        if min(ours.values()) < -50:  # EPANET's closed links and dry leaks then pass enough to shift heads
            continue
        (tmp_path / "town.inp").write_text(text)
        try:
            theirs = epanet_heads(tmp_path / "town.inp")
        except Exception as error:  # the toolkit raises nothing narrower
            assert "cannot solve" in str(error)
            continue
        # An idle valve may count as open or as shut, and EPANET's heads behind a shut one are arbitrary.
        wet = sorted({node for link in result.links if link.flow for node in (link.start, link.end)})
        assert [ours[node] for node in wet] == approx([theirs[node] for node in wet], abs=1e-3), seed
        compared += 1
    assert compared > 60


@needs_shared
@pytest.mark.parametrize("path", sorted(NETWORKS.glob("*.inp")), ids=lambda path: path.stem)
def test_public_networks_satisfy_the_equations(path):
    network = load(path)
    result = analyze(network)
    assert result.topology.supported
    assert not list(violations(network, result))


@needs_shared
@pytest.mark.parametrize("options", [[], ["--sweep", "--sample", "5"]], ids=["snapshot", "sweep"])
def test_public_networks_agree_with_epanet(options):
    files = [path for path in NETWORKS.glob("*.inp") if path.stem != "ky10"]
    files = [path for path in files if not options or path.stat().st_size < 1e6]
    command = [sys.executable, "-B", SHARED / "check" / "parity.py", *options, *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@needs_shared
def test_ky10_differs_only_where_epanet_leaves_a_running_pump_against_a_shut_valve():
    """EPANET shuts a PRV whose outlet is below its setting, and with it the constant-power pump that feeds it."""
    network = load(NETWORKS / "ky10.inp")
    theirs = {node: feet * 0.3048 for node, feet in epanet_heads(NETWORKS / "ky10.inp").items()}
    valve, outlet = (network.elements[network.find(id)] for id in ("~@RV-4", "O-RV-4"))
    assert theirs[outlet.id] < outlet.elevation + valve.setting / 9806.65 - 20
    assert heads(analyze(network))[outlet.id] == approx(outlet.elevation + valve.setting / 9806.65)
    with_pump_off = {node: head for node, head in heads(analyze(network, fail=["~@Pump-11"])).items() if head}
    assert with_pump_off == approx({node: theirs[node] for node in with_pump_off}, abs=1e-3)
