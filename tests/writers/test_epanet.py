"""Written .inp files, against the original's bytes and against EPANET's toolkit."""

import difflib
import random

import numpy as np
import pytest
from click.testing import CliRunner
from epanet import toolkit as en

from fluidgraph_core import InputError, Scenario, analyze, load
from fluidgraph_core.testing import over_starter
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.writers import save
from tests.readers.support import EVERYTHING, PUBLIC_FILES, TOWN, VILLAGE, errors_of, written
from tests.support import EXAMPLES, needs_shared
from tests.toolkit import opened

SMALL_FILES = [path for path in PUBLIC_FILES if path.stat().st_size < 60_000 and path.parent.name == "networks"]


def inp_of(path, scenario=None, **options):
    target = path.with_name("out.inp")
    save(convert(path, scenario, **options), target)
    return target


def heads_by_hour(path, hours=24):
    """EPANET's own, in the file's units."""
    heads = {}
    with opened(path) as project:
        en.settimeparam(project, en.DURATION, 3600 * hours)
        en.setoption(project, en.ACCURACY, 1e-6)
        en.openH(project), en.initH(project, 0)
        while True:
            time = en.runH(project)
            for node in range(1, en.getcount(project, en.NODECOUNT) + 1) if time % 3600 == 0 else ():
                heads[en.getnodeid(project, node), time] = en.getnodevalue(project, node, en.HEAD)
            if en.nextH(project) <= 0:
                return heads


def assert_round_trip(path, folder):
    again = inp_of(written(folder, convert(path).text))
    ours, theirs = heads_by_hour(again), heads_by_hour(path)
    assert ours.keys() == theirs.keys()
    np.testing.assert_allclose([ours[key] for key in theirs], list(theirs.values()), rtol=1e-6, atol=1e-3)
    return again


def changed_lines(before, after):
    lines = difflib.ndiff(*(content.decode("latin-1").splitlines() for content in (before, after)))
    return [" ".join(line.split()) for line in lines if line[0] in "+-"]


@pytest.mark.parametrize("units", ["LPS", "GPM", "CMH\n PRESSURE KPA\n DEMAND MODEL PDA\n REQUIRED PRESSURE 500"])
def test_every_element_comes_back_through_toml(tmp_path, units):
    path = written(tmp_path, f"{EVERYTHING}[OPTIONS]\n UNITS {units}\n", "all.inp")
    original, again = load(path), load(assert_round_trip(path, tmp_path))
    assert [(link.vertices, link.attributes) for link in again.links] == [
        (k.vertices, k.attributes) for k in original.links
    ]
    assert (again.options, again.times, again.rules) == (original.options, original.times, original.rules)


@needs_shared
@pytest.mark.parametrize("path", [p for p in SMALL_FILES if "legacy" not in p.stem], ids=lambda path: path.stem)
def test_public_networks_come_back_through_toml(tmp_path, path):
    assert_round_trip(path, tmp_path)


@pytest.mark.parametrize(("encoding", "named"), [("utf-8-sig", None), ("cp1252", None), ("utf-16", "utf-16")])
def test_one_diameter_changes_one_word(tmp_path, encoding, named):
    text = EVERYTHING.replace(" 3 b c 300 100 110 2", "\t3\tb  c 300.0\t100   110 2 ; près d'ici").replace("\n", "\r\n")
    path = written(tmp_path, text.encode(encoding), "all.inp")
    rest = 'defaults.load.min_pressure = "9 m"\nscenarios = [{ id = "wider", set.3.diameter = "250 mm" }]'
    wrapper = written(tmp_path, f'network.import = "all.inp"\n{rest}')
    assert inp_of(wrapper, encoding=named).read_bytes() == path.read_bytes()
    assert inp_of(wrapper, "wider", encoding=named).read_bytes() == text.replace("\t100 ", "\t250 ").encode(encoding)


@pytest.mark.parametrize(
    ("scenario", "lines"),
    [
        (
            {"opened": ("4",)},
            ["- 4 c tower 200 100 130 0 CLOSED", "+ 4 c tower 200 100 130 0 OPEN", "- LINK 4 OPEN IF"],
        ),
        ({"failed": ("2",)}, ["- 2 a b 400 100 110 CV", "+ 2 a b 400 100 110 0 CLOSED"]),
        ({"set": {"psv": {"setting": "19 m"}}}, ["- psv c e 100 PSV 15", "+ psv c e 100 PSV 19"]),
        ({"set": {"b": {"demand": "5 L/s"}}}, ["- b 1 day", "+ b 5 day"]),
        ({"set": {"k": {"demand": "5 L/s"}}}, ["- k 5", "+ k 5 5 constant1", "+ constant1 1"]),
        (
            {"set": {"lift": {"curve": [[0.03, 40.0]]}}},
            ["- lift a k HEAD one", "+ lift a k HEAD curve1", "+ curve1 30 40"],
        ),
        ({"closed": ("lift",)}, ["- lift 0.8", "+ lift 0.8", "+ lift CLOSED", "- LINK lift", "- ELSE PUMP lift"]),
    ],
)
def test_a_scenario_touches_only_its_own_lines(tmp_path, scenario, lines):
    path = written(tmp_path, EVERYTHING, "all.inp")
    found = changed_lines(path.read_bytes(), inp_of(path, Scenario(id="s", **scenario)).read_bytes())
    assert len(found) == len(lines)
    assert all(line.startswith(start) for line, start in zip(sorted(found), sorted(lines), strict=True))


def assert_same_heads(path, scenario=None):
    result, theirs = analyze(load(path), scenario), heads_by_hour(inp_of(path, scenario), 0)
    ours = {
        node.node_id: node.pressure / 9806.65 if node.head is None else node.head
        for node in result.nodes
        if node.pressure
    }
    assert len(ours) > 2
    assert {name: theirs[name, 0] for name in ours} == pytest.approx(ours, abs=2e-3)


def test_new_elements_go_into_sections_that_epanet_can_read(tmp_path):
    written(tmp_path, VILLAGE.rstrip("\n").encode("cp1252").replace(b"hub", b"h\xfcb"), "village.inp")
    path = written(
        tmp_path,
        """network.import = "village.inp"
        nodes = [{ id = "T", type = "tank", elevation = 50, level = 2, min_level = 0, max_level = 4, diameter = 9 }]
        inline_pumps = [{ id = "U", from = "mill", to = "T", curve = [["5 L/s", "9 m"]] }]
        pipes = [{ id = "twin", from = "lake", to = "mill", length = 900, diameter = 0.1, hazen_williams = 130 }]
        valves = [{ id = "V", from = "T", to = "mill", kv = 20 }]
        [[rules]]
        id = "stop when full"
        when = [{ node = "T", attribute = "level", relation = ">=", value = 4 }]
        then = [{ link = "U", state = "closed" }]""",
    )
    ours = {node.node_id: node.head for node in analyze(load(path)).nodes}
    assert heads_by_hour(out := inp_of(path), 0)["mill", 0] == pytest.approx(ours["mill"], abs=1e-3)
    assert not [
        line for line in changed_lines((tmp_path / "village.inp").read_bytes(), out.read_bytes()) if line[0] == "-"
    ]
    assert b"IF NODE T LEVEL > 4" in out.read_bytes()


@pytest.mark.parametrize("name", ["example", "ring"])
def test_a_plant_of_resistances_has_the_same_heads_in_epanet(tmp_path, name):
    path = written(tmp_path, (EXAMPLES / f"{name}.toml").read_text("utf-8").replace('"tree"', '"auto"'))
    assert_same_heads(path)


def test_random_scenarios_give_our_heads_in_epanet(tmp_path):
    path, rng = written(tmp_path, TOWN.read_bytes(), "town.inp"), random.Random(1)
    network = load(path)
    pipes = [link.id for link in network.links if link.type == "pipe"]
    junctions = [node.id for node in network.nodes if node.type == "junction"]
    for _ in range(10):
        changes = {name: {"diameter": rng.uniform(0.15, 0.4), "minor_loss": 2.0} for name in rng.sample(pipes, 3)}
        changes |= {name: {rng.choice(["demand", "required_flow"]): 0.002} for name in rng.sample(junctions, 3)}
        assert_same_heads(path, Scenario(id="s", set=changes, opened=(rng.choice(pipes),)))


@pytest.mark.parametrize(
    ("fragment", "named"),
    [
        ('nodes = [{ id = "P1", type = "pump", pressure = 4e5, supply_limit = 0.1 }]', "supply_limit: P1"),
        ('nodes = [{ id = "P1", type = "expansion_vessel", pressure = 4e5 }]', "expansion_vessel: P1"),
        ('valves = [{ id = "V2", from = "J1", to = "L1", kv = 9, state = "closed", standby_for = ["V1"] }]', "for: V2"),
        (
            'exchangers = [{ id = "X", from = "J1", to = "L1", kv = 9, required_flow = 1e-3, min_flow = 1e-3 }]',
            "ger: X",
        ),
        ('valves = [{ id = "V1", from = "J1", to = "L1", type = "gpv", kv = 9, curve = [[1, 1]] }]', "setting: V1"),
        ('valves = [{ id = "by pass", from = "J1", to = "L1", kv = 9 }]', "by pass"),
        ('controls = [{ link = "V1", state = "closed", node = "J1", pressure_below = 1e5, delay = 5 }]', "delay: V1"),
    ],
)
def test_what_epanet_cannot_express_is_refused_by_name(tmp_path, fragment, named):
    [error] = errors_of(inp_of, written(tmp_path, over_starter(f"fluid.density = 998\n{fragment}")))
    assert (error.code, named in error.message) == ("inexpressible", True)
    assert not (tmp_path / "out.inp").exists()


def test_an_imported_file_is_never_replaced(tmp_path):
    original = written(tmp_path, VILLAGE, "village.inp")
    path = written(tmp_path, 'network.import = "village.inp"\nscenarios = [{ id = "s", closed = ["spur"] }]')
    with pytest.raises(InputError, match="output_is_input"):
        save(convert(path, "s"), original)
    assert CliRunner().invoke(main, ["convert", str(path), "-s", "s", "-o", str(original)]).exit_code == 1
    run = CliRunner().invoke(main, ["convert", str(original), "--set", "main.diameter=0.2 m", "--format", "inp"])
    assert run.stdout == VILLAGE.replace("150", "200")
    run = CliRunner().invoke(main, ["convert", str(path), "-s", "s", "--format", "inp"])
    assert (run.stdout, original.read_text()) == (VILLAGE.replace("100 110", "100 110 0 CLOSED"), VILLAGE)
