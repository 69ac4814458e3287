"""A reply holds what a model would otherwise work out, and an argument with no effect is refused."""

import pytest

from fluidgraph_core import load
from fluidgraph_plugins.studies import Page
from tests.support import EXAMPLES
from tests.tools.support import Model, codes, data

PLAN = str(EXAMPLES / "town_plan.toml")


def test_times_come_as_text():
    run = data(Model(EXAMPLES).simulate_outage(path=PLAN, fail=["HarbourMain"], start="46:00", duration="90 min"))
    assert (run["start_text"], run["duration_text"]) == ("day 2, 22:00", "1 h 30 min")
    assert run["first_harm_text"].startswith("day 2, 22:00")
    assert {load["first_out_text"] for load in run["loads"] if load["load_id"] == "FishMarket"} == {"day 2, 22:00"}
    assert run["loads"][0]["dry_at_text"] == "day 2, 22:00"


def test_the_times_of_an_analysis_and_its_outlook_come_as_text():
    reply = data(Model(EXAMPLES).analyze_scenario(path=PLAN, fail=["HarbourMain"], at="7:00"))
    assert (reply["time_text"], reply["outlook"]["until_text"]) == ("7:00", "day 2, 7:00")
    assert reply["outlook"]["first_harm_text"].startswith("7:00, after 0")


def test_an_analysis_counts_customers_and_a_comparison_their_change():
    model, nodes = Model(EXAMPLES), {node.id: node for node in load(PLAN).nodes}
    reply = data(model.analyze_scenario(path=PLAN, fail=["HarbourMain"]))
    out = [nodes[load["load_id"]] for load in reply["loads"] if load["status"] != "NORMAL"]
    assert reply["totals"]["customers_out"] == sum(node.customers for node in out) > 0
    assert reply["totals"]["critical_loads_out"] == [node.id for node in out if node.critical]
    changes = data(model.compare_scenarios(fail=["HarbourMain"]))["totals"]
    assert (changes["customers_out"]["delta"], changes["loads_out"]["delta"]) == (
        reply["totals"]["customers_out"],
        len(out),
    )


def test_options_come_with_the_change_in_their_totals():
    reply = data(Model(EXAMPLES).compare_options(path=PLAN, options=["base", "hill_link"], study="risk"))
    before, after = (option["customer_hours_per_year"] for option in reply["options"])
    assert reply["changes"][0]["customer_hours_per_year"] == after - before < 0


@pytest.mark.parametrize("tool", ["simulate_outage", "assess_risk"])
def test_an_instant_is_refused_where_it_has_no_effect(tool):
    assert codes(getattr(Model(EXAMPLES), tool)(path=PLAN, at="peak")) == ["invalid_arguments"]


def test_harmless_rows_are_left_out_of_a_shortened_page_unless_asked_for():
    rows = list(range(10))
    assert [Page(rows, notable=3).turn(room) for room in (2, 5, 10)] == [[0, 1], [0, 1, 2], rows]
    assert Page(rows, notable=3).left_out(3) == {
        "total": 10,
        "shown": 3,
        "omitted": 7,
        "harmless": 7,
        "next_offset": None,
    }
    assert Page(rows, 3, notable=3).turn(2) == [3, 4]


def test_a_shortened_run_keeps_the_load_that_is_harmed_first():
    run = data(Model(EXAMPLES).simulate_outage(path=PLAN, fail=["RisingMain"], start="7:00", duration="8 h", limit=2))
    assert run["loads"][0]["first_harm"] == run["first_harm"] < run["loads"][1]["first_harm"]
    assert run["customers"] > 0 and "Hospital" in run["critical_loads"]


def test_a_shortened_sweep_leaves_out_the_harmless_cases():
    elements = ["P2", "P3", "HarbourMain"]
    sweep = data(Model(EXAMPLES).sweep_failures(path=PLAN, elements=elements, start="1 h", duration="1 h", limit=2))
    assert [case["failed"] for case in sweep["cases"]] == [["HarbourMain"]]
    assert (sweep["left_out"]["cases"]["harmless"], sweep["cases"][0]["customers"] > 0) == (2, True)
