"""Fire flow through the command line and the tool, and what they refuse."""

import csv
import json
import math

import pytest
from openpyxl import Workbook

from fluidgraph_core import InputError, load
from fluidgraph_plugins.reliability import fire_flow, read_hydrants
from tests.fire.test_flows import HILL, TOWN
from tests.reliability.support import junction, network_of, pipe, pump
from tests.reliability.test_interfaces import call, run

FIREFLOW = ("fireflow", HILL, "--residual", "14 m")


def test_the_command_the_tool_and_the_library_agree():
    expected = fire_flow(load(TOWN), ["School", "FishMarket"], residual="14 m", flow="32 L/s").to_dict()
    asked = ("--residual", "14 m", "--flow", "32 L/s", "--nodes", "School, FishMarket")
    assert json.loads(run("fireflow", TOWN, *asked, "--format", "json").stdout) == expected
    reply = call("fire_flow", path=str(TOWN), residual="14 m", flow="32 L/s", nodes=["School", "FishMarket"])
    assert reply["data"]["hydrants"] == expected["hydrants"]


def test_the_report_says_that_it_is_at_the_peak_unless_a_time_was_given():
    at_peak, at_noon = (run("fireflow", TOWN, "--residual", "14 m", *more).stdout for more in ([], ["--at", "12:00"]))
    assert "at peak demand, 7:00" in " ".join(at_peak.split())
    assert "peak" not in at_noon


@pytest.mark.parametrize("suffix", ["md", "csv", "html", "xlsx", "geojson"])
def test_each_format_is_written(suffix, tmp_path):
    path = tmp_path / f"fire.{suffix}"
    asked = ("--residual", "14 m", "--flow", "32 L/s", "--nodes", "School", "--with-failures")
    assert run("fireflow", TOWN, *asked, "-o", path).exit_code == 0
    assert suffix == "xlsx" or "School" in path.read_text(encoding="utf-8-sig")


def test_the_table_lists_the_weakest_first():
    rows = list(csv.DictReader(run(*FIREFLOW, "--flow", "20 L/s", "--format", "csv").stdout[1:].splitlines()))
    assert [(row["node_id"], row["limited_by"], row["passes"]) for row in rows[:1]] == [("Hill", "Hill", "no")]
    assert [row["passes"] for row in rows[1:]] == ["yes", "yes"]


def test_a_residual_below_zero_is_explained_where_there_is_one():
    said = [" ".join(run(*FIREFLOW, "--flow", flow).stdout.split()) for flow in ("5 L/s", "20 L/s")]
    assert ["cannot be drawn" in words for words in said] == [False, True]


@pytest.mark.parametrize(
    ("more", "status"), [([], 0), (["--flow", "10 L/s"], 0), (["--flow", "20 L/s"], 3), (["--with-failures"], 3)]
)
def test_strict_asks_that_every_hydrant_passes(more, status):
    assert run(*FIREFLOW, "--strict", *more).exit_code == status


@pytest.mark.parametrize(
    "text", ["node\nH\nA\nH\n", "\ufeffOur hydrants\r\n\r\nHydrant;Junction ID\r\nFH1;H\r\n;\r\nFH2; A\r\n"]
)
def test_hydrants_may_come_from_a_table(text, tmp_path):
    (path := tmp_path / "hydrants.csv").write_text(text, encoding="utf-8", newline="")
    result = json.loads(run(*FIREFLOW, "--nodes", path, "--format", "json").stdout)
    assert sorted(row["node_id"] for row in result["hydrants"]) == ["A", "H"]


def test_a_workbook_with_numbers_for_ids_is_read_and_a_wrong_row_is_pointed_at(tmp_path):
    network, book = network_of([pump("P"), junction("12")], [pipe("Main", "P", "12")]), Workbook()
    for row in (["Node"], [12]):
        book.active.append(row)
    book.save(path := tmp_path / "hydrants.xlsx")
    assert read_hydrants(network, path) == ["12"]
    book.active.append([13])
    book.save(path)
    with pytest.raises(InputError) as refused:
        read_hydrants(network, path)
    assert [(fault.code, fault.line) for fault in refused.value.diagnostics] == [("unknown_target", 3)]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({"nodes": ["Hil"]}, "unknown_target", "Hill"),
        ({"nodes": ["R"]}, "unknown_target", "is a source"),
        ({"nodes": []}, "unknown_target", "no hydrant"),
        ({"residual": "14"}, "wrong_unit", "fitting unit"),
        ({"residual": math.nan}, "invalid_numeric_range", "residual"),
        ({"flow": "14 m"}, "wrong_unit", "32 L/s"),
        ({"flow": 0}, "invalid_numeric_range", "above zero"),
        ({"threads": 0}, "invalid_numeric_range", "threads"),
        ({"solver": "tree"}, "unknown_fire_solver", "looped"),
        ({"with_failures": True, "most_cases": 5}, "too_many_cases", "--nodes"),
    ],
)
def test_what_makes_no_sense_is_refused_with_its_cause(arguments, code, words):
    with pytest.raises(InputError, match=words) as refused:
        fire_flow(load(HILL), **{"residual": "14 m"} | arguments)
    assert refused.value.diagnostics[0].code == code


def test_a_head_needs_a_density():
    with pytest.raises(InputError, match="states no density"):
        fire_flow(network_of([pump("P"), junction("H")], [pipe("Main", "P", "H")]), residual="14 m")
