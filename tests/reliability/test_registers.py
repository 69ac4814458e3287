"""Registers of valves, accounts and hydrants, and links and nodes that are only proposed."""

import json

import pandas as pd
import pytest
from pytest import approx

from fluidgraph_core import InputError, Scenario, analyze, load, load_text
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.reliability import Valve, fire_flow, isolate, remedies, sweep, sweep_segments
from fluidgraph_plugins.simulation import simulate
from tests.readers.support import errors_of, written
from tests.reports.support import run
from tests.tools.support import Model
from tests.writers.support import by_id, csv_rows, features

STREET = """
[JUNCTIONS]
A 10 0
B 10 2
C 10 2
D 10 2
E 10 1
G 10 1
[RESERVOIRS]
R 60
[PIPES]
M R A 300 250 120
AB A B 200 150 120
BC B C 200 150 120
CD C D 200 150 120
DA D A 200 150 120
CE C E 150 100 120
EG E G 150 100 120
[OPTIONS]
UNITS LPS
[COORDINATES]
R 0 0
A 300 0
B 500 0
C 500 200
D 300 200
E 700 200
G 800 200
"""
VALVES = """valve,link,node,status,operable,street
V1,BC,B,open,no,Mill Lane
V2,CD,D,open,yes,
V3,CE,E,open,yes,
V4,AB,A,open,yes,High Street
V5,DA,A,closed,yes,
"""
SOUND_VALVES = "valve,link,node\nV1,BC,B\nV2,CD,D\nV3,CE,E\nV4,AB,A\nV5,DA,A"
ACCOUNTS = "account,node,customers,critical,phone\n1001,C,1,no,\n1002,C,,yes,555\n1003,E,3,no,\n1004,G,1,no,\n9,D,1,no,"
HYDRANTS = "hydrant,node,required flow (L/s)\nH-1,B,25\nH-2,G,8\nH-3,C,120\nH-4,C,20"
PROPOSED = """
nodes = [{ id = "N", type = "junction", elevation = 10, demand = "2 L/s", proposed = true }]
pipes = [
  { id = "New", from = "A", to = "G", length = 100, diameter = 0.1, hazen_williams = 130, proposed = true },
  { id = "Spur", from = "B", to = "N", length = 100, diameter = 0.1, hazen_williams = 130, proposed = true },
]
controls = [{ link = "New", state = "open", time = "1 h" }]
"""


@pytest.fixture
def street(tmp_path):
    def naming(rest="", **tables):
        written(tmp_path, STREET, "street.inp")
        named = "".join(f'network.{name} = "{name}.csv"\n' for name in tables)
        for name, text in tables.items():
            written(tmp_path, text, f"{name}.csv")
        return written(tmp_path, f'network.import = "street.inp"\ndefaults.load.min_pressure = "14 m"\n{named}{rest}')

    return naming


@pytest.mark.parametrize("is_named", [True, False])
def test_a_valve_that_cannot_close_and_one_that_is_shut_widen_a_shutdown(street, tmp_path, is_named):
    network = load(street(valves=VALVES) if is_named else street())
    sheet = isolate(network, "AB", duration="4h", valves=None if is_named else written(tmp_path, VALVES, "v.csv"))
    assert sorted([*sheet.inside, *(load.load_id for load in sheet.harmed_outside)]) == ["B", "C", "D", "E", "G"]
    assert ([valve.name for valve in sheet.valves], sheet.stuck[0].name) == (["V2", "V3", "V4"], "V1")
    assert sheet.to_dict()["valves"][2]["attributes"] == {"street": "High Street"}


def test_a_closed_valve_closes_its_link_in_every_study_whatever_the_controls(street):
    path = street('controls = [{ link = "DA", state = "open", time = "1 h" }]', valves=VALVES)
    for network in (load(path), load(path, at="2:00"), load_text(convert(path).text)):
        assert analyze(network, fail=["AB"]).loads[0].status == "UNREACHABLE"
        assert analyze(network, Scenario(id="s", opened=("DA",)), fail=["AB"]).loads[0].status == "NORMAL"
    assert simulate(load(path), fail=["AB"]).undelivered_volume == approx(8e-3 * 86400)
    assert isolate(load(path), "AB", valves=pd.DataFrame({"link": ["AB", "AB"], "node": ["A", "B"]})).passes


def test_a_fault_in_a_named_register_is_one_of_the_file(street):
    [error] = errors_of(load, street(valves=VALVES.replace("closed", "ajar")))
    assert (error.code, error.file[-10:], error.line) == ("invalid_valve_list", "valves.csv", 6)


def test_accounts_add_up_and_are_listed(street, tmp_path):
    path, accounts = street(valves=SOUND_VALVES), written(tmp_path, ACCOUNTS, "accounts.csv")
    network = load_text(convert(path, data=[accounts]).text)
    assert [(node.customers, node.critical) for node in network.nodes[2:5]] == [(2, True), (1, False), (3, False)]
    rows = csv_rows(run("isolate", path, "BC", "--data", accounts, "--table", "accounts", "--format", "csv").stdout)
    assert [(row["account"], row["critical"], row["phone"]) for row in rows] == [
        ("1002", "yes", "555"),
        *((account, "no", "") for account in ("1001", "1003", "1004")),
    ]
    [error] = errors_of(load, path, data=[written(tmp_path, ACCOUNTS + "\n1001,C,1,no,", "twice.csv")])
    assert "'1001' has a row already" in error.message


def test_hydrants_keep_their_names_and_their_own_flows(street):
    path = street(hydrants=HYDRANTS)
    found = {hydrant.name: hydrant for hydrant in fire_flow(load(path), residual="14 m").hydrants}
    assert {name: hydrant.passes for name, hydrant in found.items()} == {
        "H-1": True,
        "H-2": True,
        "H-3": False,
        "H-4": True,
    }
    assert found["H-3"].available_flow == approx(0.104, abs=1e-3)
    assert [hydrant.node_id for hydrant in fire_flow(load(path), ["H-2"], residual="14 m").hydrants] == ["G"]
    table = path.with_name("hydrants.csv")
    outcome = run("fireflow", path.with_name("street.inp"), "--residual", "14 m", "--nodes", table, "--strict")
    assert (outcome.exit_code > 0, "These do not: H-3." in " ".join(outcome.stdout.split())) == (True, True)


def test_what_is_proposed_changes_no_answer_until_it_is_built(street):
    plain, network = load(street(valves=SOUND_VALVES)), load(street(PROPOSED, valves=SOUND_VALVES))
    for study in (sweep, sweep_segments):
        today, drawn = (study(each, duration="2h").cases for each in (plain, network))
        assert [(case.failed, case.loads_harmed) for case in drawn] == [(c.failed, c.loads_harmed) for c in today]
    assert [hydrant.node_id for hydrant in fire_flow(network, residual="14 m").hydrants].count("N") == 0
    assert "New" not in str([remedy.to_dict() for remedy in remedies(network, "G", fail=["CE"])])
    with pytest.raises(InputError, match="only proposed"):
        analyze(network, fail=["New"])
    absurd = PROPOSED.replace("elevation = 10", "elevation = 900").replace("diameter = 0.1", "diameter = 0.01")
    assert audit(load(street(absurd))).findings == audit(plain).findings


def test_a_link_that_is_built_has_a_valve_at_each_end_and_brings_its_node(street):
    network = load(street(PROPOSED, valves=SOUND_VALVES))
    sheet = isolate(network, "New", Scenario(id="s", opened=("New", "Spur")))
    assert (sheet.valves, sheet.passes) == ((Valve("New", "A"), Valve("New", "G")), True)
    assert "N" in [load.load_id for load in sheet.loads]
    standing_by = analyze(network, Scenario(id="s", set={"New": {"proposed": False, "state": "closed"}}), fail=["CE"])
    in_use = analyze(network, Scenario(id="s", set={"New": {"proposed": False}}), fail=["CE"])
    assert (standing_by.loads[-1].status, in_use.loads[-1].status) == ("UNREACHABLE", "NORMAL")


@pytest.mark.parametrize("suffix", [".gpkg", ".geojson"])
def test_the_valves_of_a_shutdown_are_points_on_its_map(street, suffix):
    path = street(valves=VALVES)
    run("isolate", path, "AB", "-o", target := path.with_suffix(suffix))
    valve = by_id(features(target, "valves" if suffix == ".gpkg" else None), "valve")["V4"]
    assert (valve["points"], valve["action"], valve["street"]) == ([(320, 0)], "close", "High Street")


def test_a_table_may_have_an_encoding_of_its_own(street, tmp_path):
    customers = written(tmp_path, "node\tcustomers\r\nB\t5".encode("utf-16"), "c.csv")
    valves = written(tmp_path, SOUND_VALVES.encode("utf-16"), "v.csv")
    assert "--data-encoding utf-16" in errors_of(load, street(), data=[customers])[0].suggestion
    arguments = ["--data", customers, "--valves", valves, "--data-encoding", "utf-16", "--format", "json"]
    assert json.loads(run("isolate", street(), "AB", *arguments).stdout)["loads_inside"] == ["B"]


def test_a_heading_that_nearly_counts_is_not_passed_over_in_silence(street):
    network = load(street(hydrants=HYDRANTS.replace(" (L/s)", " L/s"), valves=VALVES.replace("operable", "operabel")))
    assert [warning.code for warning in network.warnings] == ["unused_data"] * 2


@pytest.mark.parametrize(("heading", "column"), [("operable", "operabel"), ("status", "position")])
def test_the_warnings_of_a_table_that_an_option_names_reach_the_result(street, tmp_path, heading, column):
    """Here a valve that cannot close, or is shut, would pass for a sound one."""
    path, valves = street(), written(tmp_path, VALVES.replace(heading, column), "v.csv")
    expected = [("unused_data", column)]
    for result in (
        isolate(load(path), "AB", valves=valves),
        sweep_segments(load(path, at=0), valves=valves),
        simulate(load(path), fail=["AB"], valves=valves),
    ):
        assert [(warning.code, warning.field) for warning in result.warnings] == expected
    reply = Model(tmp_path).isolate_link(path=str(path), link="AB", valves_path=str(valves))
    assert [(warning["code"], warning["field"]) for warning in reply["warnings"]] == expected
