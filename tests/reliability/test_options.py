"""Options side by side, and saved studies compared."""

import json

import pytest
from click.testing import CliRunner

from fluidgraph_core import InputError, load
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.reliability import compare_options, compare_studies, risk, sweep
from tests.reliability.support import load_node, network_of, pipe, pump
from tests.support import EXAMPLES, ROOT
from tests.tools.support import Model, codes, data

PLAN, RELEASED = EXAMPLES / "town_plan.toml", ROOT / "tests" / "released" / "first"


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def lifted():
    """L is a little low until the new main opens. Then losing that main only puts it back where it was."""
    rates = {"failure_rate": "1 /year", "repair_time": "1 h"}
    return network_of(
        [pump("P"), load_node("L", 0.01, 320e3)],
        [pipe("Old", "P", "L", **rates), pipe("New", "P", "L", state="closed", **rates)],
        scenarios=[{"id": "new_main", "opened": ["New"]}],
    )


def test_an_option_that_lifts_a_load_does_not_look_worse_for_it():
    alone = sweep(lifted(), "new_main")
    assert sum(case.harmful for case in alone.cases) == 3
    result = compare_options(sweep, lifted(), ["base", "new_main"]).to_dict()
    assert [(option["name"], option["harmful"]) for option in result["options"]] == [("base", 2), ("new_main", 1)]
    assert result["elements"] == [
        {"ids": ["Old"], "values": pytest.approx([0.01, 0]), "changes": pytest.approx([-0.01])}
    ]
    totals = compare_options(risk, lifted(), [None, "new_main"]).to_dict()["options"]
    assert [option["customer_hours_per_year"] for option in totals] == pytest.approx([1, 0])
    assert [w.code for w in compare_studies(sweep(lifted()), alone).caveats] == ["different_marks"]


@pytest.mark.parametrize(
    "words", [["sweep"], ["risk"], ["fireflow", "--residual", "14 m", "--flow", "12 L/s"]], ids=lambda w: w[0]
)
def test_saved_results_compare_as_options_do(words, tmp_path):
    for name in ("base", "hill_link"):
        assert run(*words, PLAN, "-s", name, "-o", tmp_path / f"{name}.json").exit_code == 0
    saved = json.loads(run("compare", tmp_path / "base.json", tmp_path / "hill_link.json", "--format", "json").stdout)
    fresh = json.loads(run(*words, PLAN, "-s", "base", "-s", "hill_link", "--format", "json").stdout)
    assert (saved["options"], saved["elements"], saved["warnings"]) == (fresh["options"], fresh["elements"], [])
    changes = {row["ids"][0]: row["changes"][0] for row in saved["elements"]}
    assert changes["H5"] > 0 if words[0] == "fireflow" else changes["HillMain"] < 0
    for form in ("text", "markdown", "csv", "html"):
        assert (
            "hill_link" in run("compare", tmp_path / "base.json", tmp_path / "hill_link.json", "--format", form).stdout
        )


def test_a_combination_that_only_an_option_lists_is_no_loss():
    """Today Old alone cuts the load off. With the new main it takes both."""
    result = compare_options(sweep, lifted(), ["base", "new_main"], order=2).to_dict()
    assert [(o["affected_flow"], o["harmful_combinations"]) for o in result["options"]] == [(0.02, 0), (0.01, 1)]
    assert [(row["ids"], row["changes"]) for row in result["elements"]] == [
        (["Old"], [-0.01]),
        (["Old", "New"], [None]),
    ]


def test_a_sweep_of_the_release_compares_with_a_warning():
    now = sweep(load(RELEASED / "town.toml", at=0))
    result = compare_studies(RELEASED / "town_sweep.json", now)
    assert (result.measure.key, result.elements, [w.code for w in result.caveats]) == (
        "affected_flow",
        [],
        ["different_marks"],
    )
    over_time = compare_studies(RELEASED / "town_sweep.json", sweep(load(RELEASED / "town.toml")))
    assert "different_hours" in [warning.code for warning in over_time.warnings]
    assert compare_studies(RELEASED / "town_segments.json", RELEASED / "town_segments.json").elements == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["cases"][0].pop("supported"),
        lambda saved: saved["cases"][0].update(affected_flow="much"),
        lambda saved: saved["cases"][0].update(affected_flow=None),
        lambda saved: saved.update(cases=7),
        lambda saved: saved.update(schema_version=9),
        lambda saved: saved.update(concurrently_maintainable=False),
    ],
)
def test_a_damaged_or_different_study_is_refused(damage, tmp_path):
    saved = json.loads((RELEASED / "town_sweep.json").read_text("utf-8"))
    damage(saved)
    (path := tmp_path / "other.json").write_text(json.dumps(saved), "utf-8")
    with pytest.raises(InputError, match=r"invalid_result|unsupported_schema_version"):
        compare_studies(RELEASED / "town_sweep.json", path)


def test_the_tool_agrees_with_the_function():
    model, options = Model(EXAMPLES, RELEASED), ["base", "hill_link"]
    expected = compare_options(sweep, load(PLAN), options, duration="8 h").to_dict()
    assert (
        data(model.compare_options(path=str(PLAN), options=options, duration="8 h"))["options"] == expected["options"]
    )
    assert data(model.compare_options(options=[str(RELEASED / "town_sweep.json")] * 2))["elements"] == []
    assert codes(model.compare_options(options=options, study="fireflow")) == ["invalid_arguments"]
