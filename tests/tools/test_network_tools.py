import json

import pytest

from fluidgraph_core import analyze, load_text
from fluidgraph_plugins.reliability import sweep
from tests.support import EXAMPLES
from tests.tools.support import EXAMPLE, Model, by_load, codes, data, without_texts

LOOP = EXAMPLE.replace("[network]", '[network]\nsolver = "tree"') + (
    '[[pipes]]\nid = "Tie"\nfrom = "N1"\nto = "N2"\nresistance = 1e9\ndiameter = 0.04\n'
)


@pytest.fixture
def model(tmp_path):
    model = Model(EXAMPLES, tmp_path)
    data(model.parse_network(toml=EXAMPLE))
    return model


def test_parse_summarises_the_network(model):
    summary = data(model.parse_network())
    assert [scenario["id"] for scenario in summary["scenarios"]] == ["normal", "v1_failure"]
    assert (summary["loads"], summary["sources"], summary["counts"]["links"]) == (["L1", "L2"], ["P1"], 5)


def test_an_analysis_that_fits_is_the_librarys_result(model):
    expected = analyze(load_text(EXAMPLE), "v1_failure").to_dict()
    counts = {"status_counts": {"UNREACHABLE": 1, "NORMAL": 1}, "time_text": "0:00"}
    reply = data(model.analyze_scenario(scenario_id="v1_failure"))
    assert reply.pop("totals")["loads_out"] == 1
    assert reply == expected | counts
    assert data(model.analyze_all_scenarios())["results"][1] == expected | counts


def test_a_sweep_that_fits_is_the_librarys_result(model):
    totals = {"harmful_cases": 6, "unsolved_cases": 0, "caveats": None}
    assert without_texts(data(model.sweep_failures())) == sweep(load_text(EXAMPLE)).to_dict() | totals
    assert [case["failed"] for case in data(model.sweep_failures(elements=["V2"]))["cases"]] == [["V2"]]


def test_explain_and_report_follow_the_last_analysis(model):
    model.analyze_scenario(scenario_id="v1_failure")
    explained = data(model.explain_load(load_id="L1"))
    assert (explained["status"], explained["isolation_point"], explained["pressure"]) == ("UNREACHABLE", "V1", None)
    assert "V1" in explained["explanation"]
    assert "371.65" in data(model.render_report())["markdown"]

    explained = data(model.explain_load(load_id="L1", scenario_id="normal"))
    assert [(step["link_id"], step["loss"]) for step in explained["path"]] == [
        ("MainPipe", pytest.approx(19600)),
        ("V1", pytest.approx(2000)),
        ("PipeA", pytest.approx(28000)),
    ]
    assert explained["largest_losses"][0]["link_id"] == "PipeA"
    assert explained["margins"]["pressure"] == pytest.approx(50400)


@pytest.mark.parametrize("after", [{"after": "v1_failure"}, {"after": "normal", "fail": ["V1"]}])
def test_compare_gives_a_delta_or_says_why_not(model, after):
    loads = by_load(data(model.compare_scenarios(before="normal", **after)))
    assert loads["L2"]["pressure"]["delta"] == pytest.approx(16000)
    assert loads["L1"]["pressure"] == {"before": pytest.approx(350400), "after": None, "delta": None}
    assert "cut off" in loads["L1"]["notes"][0].lower()


def test_an_unsupported_topology_is_a_valid_result(model):
    result = data(model.analyze_scenario(toml=LOOP))
    assert not result["topology"]["supported"]
    assert {(load["status"], load["pressure"]) for load in result["loads"]} == {("UNSUPPORTED", None)}


@pytest.mark.parametrize(
    "failing",
    [
        {"toml": "[[nodes"},
        {"toml": ""},
        {"toml": 5},
        {"path": "absent.toml"},
        {"toml": EXAMPLE, "path": "example.toml"},
        {"min_pressure": "20"},
        {"at": "noon"},
        {"encoding": "klingon"},
    ],
)
def test_a_failed_parse_leaves_nothing_to_answer(model, failing):
    data(model.analyze_scenario())
    assert not model.parse_network(**failing)["ok"]
    assert codes(model.explain_load(load_id="L1")) == codes(model.analyze_scenario()) == ["no_network"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [(name, {"load_id": "L1"}) for name in ("explain_load", "suggest_remedies")]
    + [(name, {}) for name in ("analyze_scenario", "render_report", "sweep_failures", "assess_reliability")],
)
def test_every_tool_is_about_the_last_case_unless_it_names_its_own(model, name, arguments):
    def named(**more):
        reply = data(getattr(model, name)(**arguments, **more))
        return reply["network"], reply["scenario_id"], reply["failed"]

    network = data(model.analyze_scenario(scenario_id="v1_failure", fail=["V2"]))["network"]
    assert named() == named() == (network, "v1_failure", ["V1", "V2"])
    assert named(fail=["PipeA"]) == (network, "base", ["PipeA"])
    assert named(toml=EXAMPLE) == (network, "base", [])


def test_a_study_says_that_it_rests_on_the_last_what_if(model):
    model.analyze_scenario(fail=["V1"])
    assert [each["code"] for each in model.sweep_failures()["warnings"]][:1] == ["case_remembered"]


@pytest.mark.parametrize("changes", [{"P1": {"pressure": 5e5}}, '{"P1": {"pressure": 500000}}'])
def test_set_changes_a_value_for_one_case(model, changes):
    assert by_load(data(model.analyze_scenario(set=changes)))["L1"]["pressure"] == pytest.approx(450400)
    assert data(model.explain_load(load_id="L1"))["scenario_id"].startswith("base+set:P1.pressure=500000")
    assert by_load(data(model.analyze_scenario(scenario_id="base")))["L1"]["pressure"] == pytest.approx(350400)


def test_twice_the_demand_is_four_times_the_loss(model):
    compared = data(model.compare_scenarios(demand_factor=2))
    assert by_load(compared)["L1"]["pressure"]["after"] == pytest.approx(4e5 - 4 * 49600)
    main = compared["links"][0]
    assert (main["link_id"], main["flow"]["delta"], main["loss"]["after"]) == pytest.approx(("MainPipe", 0.0035, 78400))


def test_a_demand_factor_is_the_files_multiplier():
    model, text = Model(EXAMPLES), '[network]\nimport = "town.inp"\ndemand_multiplier = 1.5'
    supposed = data(model.analyze_scenario(table="loads", path="town.inp", demand_factor=1.5))["loads"]
    written = data(model.analyze_scenario(table="loads", toml=text))["loads"]
    assert [load["pressure"] for load in supposed] == pytest.approx([load["pressure"] for load in written])


def test_several_scenarios_are_each_set_against_the_first(model):
    several = data(model.compare_scenarios(scenarios=["base", "normal", "v1_failure"]))["comparisons"]
    assert [(each["after"]["scenario_id"], each["worsened"]) for each in several] == [("normal", 0), ("v1_failure", 1)]
    assert data(model.compare_scenarios(scenarios=["base", "v1_failure"]))["loads"] == several[1]["loads"]


def test_a_failed_analysis_leaves_no_older_one_to_be_explained(model):
    data(model.analyze_scenario(scenario_id="v1_failure"))
    assert codes(model.analyze_scenario(scenario_id="v2_failure")) == ["unknown_scenario"]
    assert data(model.explain_load(load_id="L1"))["scenario_id"] == "base"


def test_an_edited_file_is_read_again(model, tmp_path):
    path = tmp_path / "plant.toml"
    for pump, expected in (("400000.0", 350400), ("500000.0", 450400)):
        path.write_text(EXAMPLE.replace("400000.0", pump))
        assert by_load(data(model.analyze_scenario(path=str(path))))["L1"]["pressure"] == pytest.approx(expected)


def test_options_apply_to_the_remembered_network_and_stay(model):
    assert set(data(model.analyze_scenario(path="town.inp"))["status_counts"]) == {"NORMAL"}
    assert data(model.analyze_scenario(at="07:00"))["time"] == 7 * 3600
    strict = data(model.analyze_scenario(min_pressure="100 bar"))
    assert (set(strict["status_counts"]), strict["time"]) == ({"LOW_PRESSURE"}, 7 * 3600)


def test_filters(model):
    result = data(model.analyze_scenario(scenario_id="v1_failure", status="UNREACHABLE"))
    assert (list(by_load(result)), result["links"]) == (["L1"], [])
    assert result["left_out"]["loads"] == {"total": 2, "matching": 1, "shown": 1, "omitted": 1, "next_offset": None}
    reply = model.analyze_scenario(ids=["V2", "V9"])
    assert [link["link_id"] for link in data(reply)["links"]] == ["V2"]
    assert "V9" in reply["warnings"][0]["message"]


def test_repaired_text_finds_the_import_of_the_file_that_was_read(model, tmp_path):
    town = (EXAMPLES / "town.inp").read_text(encoding="utf-8")
    for load in ("Clinic", "Surgery"):
        (tmp_path / load).mkdir()
        (tmp_path / load / "town.inp").write_text(town.replace("Hospital", load), encoding="utf-8")
        (tmp_path / load / "wrapper.toml").write_text('[network]\nimport = "town.inp"\n')
        text = data(model.read_file(path=f"{load}/wrapper.toml"))["content"]
        assert load in data(model.parse_network(toml=text))["loads"]
    data(model.read_file(path="Clinic/wrapper.toml"))
    assert "Surgery" in data(model.parse_network(at="07:00"))["loads"]


def test_read_file_decodes_as_the_readers_do(model, tmp_path):
    (tmp_path / "legacy.inp").write_bytes("[JUNCTIONS]\n泵站\n".encode("gbk"))
    (tmp_path / "marked.toml").write_text(EXAMPLE, encoding="utf-8-sig")
    assert data(model.read_file(path="marked.toml"))["content"] == EXAMPLE
    assert data(model.read_file(path="legacy.inp", encoding="gbk", line=2))["content"] == "泵站\n"
    assert "\\xb1" in data(model.read_file(path="legacy.inp"))["content"]
    assert not model.read_file(path="legacy.inp", encoding="hex")["ok"]


class TestSavedResults:
    @pytest.fixture
    def envelope(self, model):
        return model.analyze_scenario(scenario_id="v1_failure")

    def explained(self, tmp_path, saved, **arguments):
        (tmp_path / "saved.json").write_text(saved if isinstance(saved, str) else json.dumps(saved))
        return Model(tmp_path).explain_load(path="saved.json", load_id="L1", **arguments)

    def test_bare_or_enveloped_and_with_unknown_fields(self, tmp_path, envelope):
        for saved in (envelope, envelope["data"], envelope["data"] | {"novelty": 1}):
            assert data(self.explained(tmp_path, saved))["isolation_point"] == "V1"

    def test_damaged_newer_or_partial(self, tmp_path, model, envelope):
        for saved, code in (
            (json.dumps(envelope)[:200], "invalid_result"),
            (envelope["data"] | {"loads": [{}]}, "invalid_result"),
            (model.analyze_scenario(limit=1), "invalid_result"),
            (envelope["data"] | {"schema_version": 2}, "unsupported_schema_version"),
        ):
            (error,) = self.explained(tmp_path, saved)["errors"]
            assert error["code"] == code
            assert error["suggestion"]

    def test_no_older_network_answers_in_its_place(self, tmp_path, model, envelope):
        (tmp_path / "saved.json").write_text(json.dumps(envelope))
        data(model.explain_load(path="saved.json", load_id="L1"))
        assert data(model.explain_load(load_id="L1"))["isolation_point"] == "V1"
        assert codes(model.suggest_remedies(load_id="L1")) == ["no_network"]

    def test_no_failure_can_be_added(self, tmp_path, envelope):
        assert codes(self.explained(tmp_path, envelope, fail=["V2"])) == ["invalid_arguments"]


def test_open_gives_what_a_scenario_that_opens_gives():
    model = Model(EXAMPLES)
    listed = data(model.analyze_scenario(path="plant.toml", scenario_id="tie_opened"))
    supposed = data(model.analyze_scenario(scenario_id="north_burst", open=["TieValve"]))
    assert (supposed["scenario_id"], supposed["loads"]) == ("north_burst+open:TieValve", listed["loads"])
    assert data(model.compare_scenarios(before="north_burst", after="north_burst", open=["TieValve"]))["improved"] == 3
    swept = data(model.sweep_failures(fail=["NorthMain"], open=["TieValve"]))
    assert swept["cases"] == data(model.sweep_failures(scenario_id="tie_opened"))["cases"]


def test_a_filter_takes_ids_as_a_sweep_writes_them():
    result = data(Model().analyze_scenario(toml=EXAMPLE, ids=["link:V1", "node:J1", "link:L1"]))
    assert [len(result[table]) for table in ("links", "nodes", "loads")] == [1, 1, 0]
