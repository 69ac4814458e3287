import json

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from fluidgraph_core import InputError, analyze, load_data
from fluidgraph_plugins.explanation import compare, explain, load_result, result_from_json
from tests.reports.support import EXAMPLE, example, run, star


def test_a_served_load_has_its_path_and_margins():
    data = explain(example(), "L1").to_dict()
    assert [(step["link_id"], step["loss"], step["pressure"]) for step in data["path"]] == [
        ("MainPipe", 19600, 380400),
        ("V1", 2000, 378400),
        ("PipeA", 28000, 350400),
    ]
    assert (data["source"], data["margins"]) == ("P1", {"pressure": 50400, "flow": 0.0005})
    assert "50.4 kPa above its minimum of 300 kPa" in data["explanation"]


def test_a_cut_off_load_has_a_cause_and_no_numbers():
    data = explain(example("v1_failure"), "L1").to_dict()
    assert (data["status"], data["isolation_point"], data["path"]) == ("UNREACHABLE", "V1", [])
    assert data["margins"] == {"pressure": None, "flow": None}
    assert "V1 has failed" in data["explanation"]


def test_a_path_runs_with_the_water_and_a_long_one_shows_its_largest_losses():
    load = {"type": "load", "required_flow": 1e-3, "min_flow": 1e-3, "min_pressure": 1e5}
    nodes = [
        {"id": "n0", "type": "pump", "pressure": 4e5},
        *({"id": f"n{n}", "type": "junction"} for n in range(1, 40)),
    ]
    backwards = [
        {"id": f"p{n}", "from": f"n{n + 1}", "to": f"n{n}", "diameter": 0.1, "resistance": 1e10 if n == 30 else 1e9}
        for n in range(40)
    ]
    explanation = explain(analyze(load_data({"nodes": [*nodes, {"id": "n40"} | load], "pipes": backwards})), "n40")
    assert [step.flow for step in explanation.path] == [1e-3] * 40
    assert sum(step.loss for step in explanation.path) == pytest.approx(49e3)
    assert "p30" in explanation.render()
    assert "p29" not in explanation.render()
    assert "p29" in explanation.render(table="path", top=0)


def test_an_unknown_load_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'L1'"):
        explain(example(), "l1")


def test_a_comparison_gives_no_delta_against_null():
    data = compare(example("normal"), example("v1_failure")).to_dict()
    lost, kept = data["loads"]
    assert lost["status"] == {"before": "NORMAL", "after": "UNREACHABLE"}
    assert lost["pressure"] == {"before": 350400, "after": None, "delta": None}
    assert "Cut off in v1_failure" in lost["notes"][0]
    assert data["notes"] == [f"L1: {lost['notes'][0]}"]
    assert (kept["pressure"]["delta"], kept["flow"]["delta"], kept["notes"]) == (16000, 0, [])


def test_a_load_on_one_side_only_neither_worsens_nor_recovers():
    comparison = compare(analyze(star(["a", "b"]), fail=["to b"]), analyze(star(["a"])))
    assert comparison.to_dict()["loads"][1]["status"] == {"before": "UNREACHABLE", "after": None}
    assert "No load loses or regains service" in comparison.render()


def test_more_scenarios_are_each_compared_with_the_first():
    arguments = ["compare", EXAMPLE, "base", "normal", "v1_failure", "--format"]
    comparisons = json.loads(run(*arguments, "json").stdout)
    assert [(c["before"]["scenario_id"], c["after"]["scenario_id"]) for c in comparisons] == [
        ("base", "normal"),
        ("base", "v1_failure"),
    ]
    assert len(run(*arguments, "csv").stdout.splitlines()) == 5


def test_compare_takes_a_failure_for_its_second_side():
    lost = json.loads(run("compare", EXAMPLE, "--fail", "V2", "--format", "json").stdout)["loads"][0]
    assert (lost["load_id"], lost["status"]) == ("L2", {"before": "NORMAL", "after": "UNREACHABLE"})
    assert run("compare", EXAMPLE, "normal").exit_code == 2


def test_commands_take_saved_results(tmp_path):
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    run("analyze", EXAMPLE, "-s", "normal", "-o", before)
    run("analyze", EXAMPLE, "-s", "v1_failure", "-o", after)
    assert run("compare", before, after).stdout == run("compare", EXAMPLE, "normal", "v1_failure").stdout
    assert run("explain", after, "L2").stdout == run("explain", EXAMPLE, "L2", "-s", "v1_failure").stdout
    assert "Remedies are sought only in a network file" in run("explain", after, "L1").stdout
    assert run("analyze", after).stdout == run("analyze", EXAMPLE, "-s", "v1_failure").stdout
    assert run("explain", after, "L2", "--fail", "V2").exit_code == 2
    assert "output_is_input" in run("compare", before, after, "-o", after).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("enveloped", [False, True])
def test_a_saved_result_reads_back_whole(tmp_path, encoding, enveloped):
    data = example(fail=["P1"]).to_dict()
    saved = data | {"from_a_later_release": 1}
    path = tmp_path / "result.json"
    path.write_text(json.dumps({"ok": True, "tool": "t", "data": saved} if enveloped else saved), encoding)
    assert load_result(path).to_dict() == data


def test_fields_beyond_the_contract_are_optional():
    data = example().to_dict()
    for rows, names in (
        ([data], ["failed", "time", "density"]),
        (data["nodes"], ["outflow", "state", "elevation", "x", "y"]),
        (data["links"], ["loss", "length"]),
        (data["loads"], ["on_storage", "storage_hours"]),
    ):
        for row in rows:
            for name in names:
                del row[name]
    assert [step.loss for step in explain(result_from_json(data), "L1").path] == [19600, 2000, 28000]


@pytest.mark.parametrize(
    ("key", "value"),
    [("pressure", True), ("pressure", "1"), ("pressure", float("nan")), ("violations", "ab"), ("status", "FINE")],
)
def test_damage_is_located(key, value):
    data = example().to_dict()
    data["loads"][1][key] = value
    with pytest.raises(InputError, match=r"damaged at loads\[1\]"):
        result_from_json(json.dumps(data))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"loads": [', "line 1, column 12"),
        ("[" * 100_000, "not JSON"),
        ("[{}, {}]", "several results"),
        ('{"ok": false}', "run that failed"),
        ('{"schema_version": 2}', "Upgrade"),
        ('{"schema_version": 1, "cases": []}', "result of a study"),
        ('{"schema_version": 1}', "not the result of an analysis"),
        ('{"topology": {}, "left_out": {"loads": 3}}', "shortened"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_result_is_named(text, words):
    with pytest.raises(InputError, match=words):
        result_from_json(text)


SAVED = evolve(example("v1_failure"), warnings=example(fail=["P1"]).warnings).render("json")
JUNK = st.sampled_from([None, True, -1, 0, 1e300, 10**400, "", "L2", [], [1], {}, {"a": 1}])


@given(st.data())
def test_any_damage_is_refused_or_harmless(draw):
    data = holder = json.loads(SAVED)
    while True:
        key = draw.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list)) or draw.draw(st.integers(0, 9)) == 9:
            break
        holder = holder[key]
    holder[key] = draw.draw(JUNK)
    try:
        result = result_from_json(json.dumps(data))
        shown = [result, compare(result, result), explain(result, "L2")]
    except InputError as error:
        assert error.errors[0].suggestion
    else:
        assert all(each.render(format) for each in shown for format in ("json", "markdown"))


def test_explain_offers_remedies_in_the_display_units(tmp_path):
    source = tmp_path / "weak.toml"
    source.write_text(EXAMPLE.read_text("utf-8").replace("400000.0", "340000.0"), "utf-8")
    remedies = json.loads(run("explain", source, "L1", "--format", "json").stdout)["remedies"]
    assert (remedies[0]["elements"], remedies[0]["value"]) == (["P1"], 349600)
    assert "3.496 bar" in run("explain", source, "L1", "--pressure-unit", "bar").stdout
