"""A third party's rules in an audit, and result checkers over the steps of a run."""

import json

import pytest
from attrs import evolve

from fluidgraph_core import (
    Engine,
    Problem,
    default_engine,
    load_text,
    model_checker,
    parameter,
    result_checker,
    run_checker,
    validator,
)
from fluidgraph_core.checks import section_of
from fluidgraph_core.testing import codes, over_starter
from fluidgraph_plugins.audit import audit
from fluidgraph_plugins.simulation import simulate
from tests.audit.support import FAST, brief, run
from tests.audit.test_findings import DAILY
from tests.rules.test_plugins import HOUSE_RULES, plugin
from tests.support import EXAMPLES

BUILT_IN = default_engine().registry.collect("result_checkers")


def test_the_example_plugins_rule_fails_a_build_is_waived_on_one_pipe_and_shows_in_sarif():
    engine = Engine([HOUSE_RULES])
    done = run("audit", EXAMPLES / "plugin" / "estate.inp", "--format", "sarif", engine=engine)
    [only] = json.loads(done.stdout)["runs"]
    [result] = only["results"]
    assert (done.exit_code, result["ruleId"], result["level"]) == (1, "stagnant_pipe", "error")
    assert (result["properties"]["elements"], "0.1 m/s" in result["message"]["text"]) == (["ToDepot"], True)
    assert only["tool"]["driver"]["rules"][0]["shortDescription"]["text"].startswith("Water in a pipe never")
    assert "| `least` | 0.05 m/s |" in run("rules", "stagnant_pipe", engine=engine).stdout


@pytest.mark.parametrize(
    ("kind", "decorator"),
    [
        ("validators", validator),
        ("model_checkers", model_checker),
        ("run_checkers", run_checker),
        ("result_checkers", result_checker),
    ],
)
def test_a_rule_of_any_kind_has_parameters_and_a_crash_costs_only_itself(kind, decorator):
    @decorator("deep", severity="warning", parameters=[parameter("depth", "3 ft", "Depth.")])
    def deep(subject, depth):
        yield Problem(f"{1 / depth:.3f}" if depth < 9 else 1 / 0, elements=["A"])

    engine = Engine([plugin("Own", **{kind: [deep]})])
    network = engine.load_text(FAST, "inp")

    def found(**settings):
        return audit(network, config={"ignore": ["builtin"]} | settings, engine=engine).findings

    assert [(each.message, each.line) for each in found()] == [("1.094", 2)]
    assert [each.message for each in found(rules={"deep": {"depth": "2 m"}})] == ["0.500"]
    assert found(ignore=["builtin", "Own"]) == []
    crashed = found(ignore=[], rules={"deep": {"depth": "10 m"}})
    assert codes(crashed) == ["internal_error", "high_velocity", "high_velocity"]


@pytest.mark.parametrize(
    "problem",
    [
        lambda link: Problem("Fast.", elements=[link]),
        lambda link: Problem("Fast.", context={"link_id": link.link_id}),
        lambda link: Problem(f"'{link.link_id}' carries {link.velocity:.2f} m/s."),
    ],
)
def test_a_result_checker_reports_each_element_of_a_run_once(problem):
    fast = result_checker("fast")(lambda solved: [problem(link) for link in solved.links if link.velocity > 2])
    engine = Engine([plugin("Own", result_checkers=[fast])], ignore=["high_velocity"])
    network = engine.load_text(DAILY, "inp")
    for warnings in (simulate(network, engine=engine).warnings, audit(network, engine=engine).findings):
        spans = {
            w.context["elements"][0]: (w.context["first_time"], w.context["duration"])
            for w in warnings
            if w.code == "fast"
        }
        assert (spans, codes(warnings).count("fast")) == ({"west": (0, 24 * 3600), "east": (12 * 3600, 6 * 3600)}, 2)


@pytest.mark.parametrize("code", sorted(code for code, checker in BUILT_IN.items() if checker.over_run))
def test_the_quick_way_through_a_run_agrees_with_each_step_solved(code):
    stepwise = Engine([plugin("Slow", result_checkers=[evolve(BUILT_IN[code], name="slow", over_run=None)])])
    for title, fires in (("Example", True), ("Fix", False)):
        text = over_starter(section_of(BUILT_IN[code].docs, title).split("```")[1].removeprefix("toml"))
        network = load_text(text)
        failed = [id for scenario in network.scenarios for id in scenario.failed]
        warnings = simulate(network, fail=failed, until="2 h", demand="fixed", engine=stepwise).warnings
        quick, slow = (
            [(w.context["first_time"], w.context["duration"]) for w in warnings if w.code == name]
            for name in (code, "slow")
        )
        assert (quick, bool(quick)) == (slow, fires)


def test_a_pump_that_is_out_is_not_dead_headed():
    network = default_engine().load(EXAMPLES / "town.inp")
    pump = next(link.id for link in network.links if link.type == "inline_pump")
    assert "pump_dead_headed" not in codes(simulate(network, fail=[pump], start="2 h", duration="3 h").warnings)
    assert ("pump_dead_headed", pump) not in brief(audit(network).findings)
