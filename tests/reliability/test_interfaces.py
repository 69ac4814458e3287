import csv
import json

import pytest
from click.testing import CliRunner

from fluidgraph_core import default_engine, load
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.reliability import reliability, sweep, sweep_segments
from fluidgraph_plugins.tools.runtime import studies
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.reliability.support import bridge, rates, towered
from tests.support import EXAMPLES

EXAMPLE, TOWN = str(EXAMPLES / "example.toml"), str(EXAMPLES / "town.inp")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def call(tool, allow=(EXAMPLES,), **arguments):
    return Workspace(default_engine(), allow).toolbox().call(tool, arguments)


@pytest.mark.parametrize(
    ("arguments", "study"),
    [
        (["sweep"], sweep),
        (["sweep", "--list-loads", "-s", "v1_failure"], lambda network: sweep(network, "v1_failure", list_loads=True)),
        (
            ["sweep", "--order", 2, "--elements", "V1, V2"],
            lambda network: sweep(network, order=2, elements=["V1", "V2"]),
        ),
        (["sweep", "--segments"], sweep_segments),
        (["reliability", "--fail", "V2"], lambda network: reliability(network, fail=["V2"])),
    ],
)
def test_the_commands_print_what_the_library_gives(arguments, study):
    outcome = run(*arguments, EXAMPLE, "--format", "json")
    assert (outcome.exit_code, json.loads(outcome.stdout)) == (0, study(load(EXAMPLE)).to_dict())
    assert run(*arguments, EXAMPLE, "--strict").exit_code == 3


def test_the_number_of_cases_goes_to_standard_error():
    assert run("sweep", EXAMPLE, "--order", 2).stderr == "Cases to examine: 21.\n"


def test_harmless_failures_pass_strict():
    assert run("sweep", TOWN, "--elements", "TowerMain", "--at", "0:00", "--strict").exit_code == 0


@pytest.mark.parametrize("arguments", [["--order", 0], ["--threads", 0], ["--segments", "--order", 2]])
def test_wrong_usage(arguments):
    assert run("sweep", EXAMPLE, *arguments).exit_code == 2


def test_the_output_never_replaces_the_valve_list(tmp_path):
    (valves := tmp_path / "valves.csv").write_text("link,node\nPipeA,L1\n")
    assert "Close PipeA@L1" in run("sweep", EXAMPLE, "--valves", valves).stdout
    assert run("sweep", EXAMPLE, "--valves", valves, "-o", valves).exit_code == 1
    assert valves.read_text() == "link,node\nPipeA,L1\n"


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "html", "notebook"])
@pytest.mark.parametrize("study", [sweep, sweep_segments, reliability])
def test_every_result_renders_in_every_format(study, format):
    assert "Town" in study(towered(None, **rates(0.1)), **({"list_loads": True} if study is sweep else {})).render(
        format
    )
    assert study(bridge(), solver="tree").render(format)


def test_csv_holds_every_case_and_leaves_null_empty():
    rows = list(csv.DictReader(sweep(bridge(), solver="tree").render("csv").lstrip("\ufeff").splitlines()))
    assert [(row["failed"], row["unreachable"]) for row in rows] == [*((id, "") for id in "abcde"), ("S", "1")]


def test_the_reliability_tool_fits_its_reply_and_pages_one_load():
    reply = call("assess_reliability", path=TOWN, start="0:00")
    assert reply["ok"] and len(json.dumps(reply)) < 20_000
    worst = reliability(load(TOWN), start=0).worst_first()[0]
    assert reply["data"]["loads"][0]["load_id"] == worst.load_id
    (row,) = call("assess_reliability", path=TOWN, start="0:00", load_id=worst.load_id, offset=1, limit=2)["data"][
        "loads"
    ]
    assert row["cut_sets"] == list(map(list, worst.cut_sets[1:3]))
    assert row["left_out"]["cut_sets"]["total"] == len(worst.cut_sets)


def test_a_model_cannot_ask_for_endless_work():
    assert call("assess_reliability", path=TOWN, order=6)["errors"][0]["code"] == "too_many_cases"
    assert studies.most_cases(load(TOWN)) == 2_000_000


def test_the_segment_tool_reads_a_valve_list_only_in_an_allowed_folder(tmp_path):
    (valves := tmp_path / "valves.csv").write_text("link,node\nPipeA,N1\n")
    arguments = {"path": EXAMPLE, "valves_path": str(valves), "element": "PipeA"}
    assert call("sweep_segments", **arguments)["errors"][0]["code"] == "path_not_allowed"
    data = call("sweep_segments", [EXAMPLES, tmp_path], **arguments)["data"]
    assert [case["loads"]["unreachable"] for case in data["cases"]] == [["L1"]]
    assert data["concurrently_maintainable"] is False


def test_remedies_reach_the_tool_and_the_explain_command():
    data = call("suggest_remedies", path=TOWN, load_id="FishMarket", fail=["HarbourMain"])["data"]
    assert (data["status"], data["remedies"][0]["elements"]) == ("UNREACHABLE", ["HarbourTie"])
    assert "Open HarbourTie." in run("explain", TOWN, "FishMarket", "--fail", "HarbourMain").stdout


def test_a_list_of_elements_may_end_in_a_comma_but_not_be_empty():
    assert run("sweep", EXAMPLE, "--elements", "V1, V2,").stdout == run("sweep", EXAMPLE, "--elements", "V1,V2").stdout
    assert run("sweep", EXAMPLE, "--elements", "").exit_code == 1
