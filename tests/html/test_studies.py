"""The pages of sweeps, segments and reliability studies."""

import re

from attrs import evolve
from playwright.sync_api import expect

from fluidgraph_core import analyze, load_data
from fluidgraph_plugins.explanation import explain
from fluidgraph_plugins.reliability import (
    SweepCase,
    Valve,
    reliability,
    sweep,
    sweep_segments,
)
from tests.html.networks import consumer, pipe, pump, row_of_loads
from tests.html.reading import NULL, centre, find, listed, names, spots


def test_a_sweep_shows_who_a_link_affects_and_what_harms_a_load(visit):
    page = visit(sweep(row_of_loads(3), list_loads=True))
    expect(page.locator("#legend")).to_contain_text("Over 2 L/s")
    page.mouse.click(*centre(page))
    expect(page.locator("#panel h2")).to_have_text("Pipe2")
    expect(page.locator("#panel")).to_contain_text("Demand affected2 L/sCut off: 2")
    expect(names(page)).to_have_text(["L2", "L3"])
    names(page).first.click()
    assert sorted(names(page).all_inner_texts()) == ["P", "Pipe1", "Pipe2"]


def test_a_sweep_without_lists_still_counts_and_leaves_the_rest_unjudged(visit):
    page = visit(sweep(row_of_loads(3), elements=["Pipe2"]))
    expect(page.locator("#legend")).to_contain_text("Not examined")
    expect(find(page, "Pipe2")).to_contain_text("Cut off: 2")
    expect(page.locator("#panel")).to_contain_text("without naming them")


def test_an_unsolved_case_is_never_harmless(visit):
    result = sweep(row_of_loads(1), list_loads=True)
    page = visit(
        evolve(result, cases=[SweepCase(("Pipe1",), dict.fromkeys(result.cases[0].figures) | {"supported": False})])
    )
    expect(page.locator("#legend")).to_contain_text("Failure not solved")
    expect(page.locator("#panel .note")).to_have_text([NULL])


def test_cut_sets_and_segments_are_on_the_map(visit, example):
    page = visit(reliability(example, order=2))
    find(page, "L2")
    assert sorted(names(page).all_inner_texts()) == ["MainPipe", "P1", "PipeB", "V2"]
    expect(find(page, "V1")).to_contain_text("Cut off: 1")
    panel = find(visit(sweep_segments(example)), "PipeA")
    expect(panel).to_contain_text("Valves to close: 1")
    expect(panel.locator(".name")).to_have_text(["V1", "L1"])


def test_a_load_that_is_both_short_and_on_tanks_is_drawn_as_short(visit):
    result = sweep(row_of_loads(1), list_loads=True)
    both = evolve(result.cases[0].loads, unreachable=(), low_pressure=("L1",), on_storage=("L1",))
    figures = {"unreachable": 0, "low_pressure": 1, "on_storage": 1, "storage_flow": 0.001, "storage_hours": 2.5}
    page = visit(evolve(result, cases=[SweepCase(("Pipe1",), result.cases[0].figures | figures, loads=both)]))
    expect(find(page, "link:Pipe1")).to_contain_text("The tanks last about 2.5 h")
    expect(page.locator("#legend li")).to_have_text(["Low pressure", "Supply pump", "Failed"])


def test_a_pair_is_ranked_and_drawn_by_all_the_loads_that_it_cuts_off(visit, plant):
    page = visit(reliability(plant))
    expect(page.locator(".conclusion")).to_contain_text("The least available load is")
    expect(page.get_by_role("table", name="Loads")).to_contain_text("Hours a year out of service")
    expect(listed(page, "PumpA + PumpB")).to_contain_text("61.11 L/s")
    listed(page, "PumpA + PumpB").click()
    expect(page.locator("#panel")).to_contain_text("Cut off: 6")
    expect(page.locator("#legend li", has_text=re.compile("^Load$"))).to_have_count(0)


def test_pipes_that_were_never_tried_are_not_called_harmless(visit, town):
    page = visit(sweep(town, order=2, elements=["P36", "P37"], list_loads=True))
    expect(page.locator("#legend")).to_contain_text("Not examined")
    expect(page.locator("#legend")).not_to_contain_text("No harm found")
    expect(page.get_by_role("list", name="Assumptions")).to_contain_text("only P36, P37")


def test_a_pair_that_harms_only_together_is_marked(visit, town):
    page = visit(sweep(town, order=2, elements=["P36", "P37", "P38"], list_loads=True))
    expect(page.locator("#legend")).to_contain_text("Harmful only in combination")
    expect(listed(page, "P36 + P37")).to_contain_text("only together")
    expect(listed(page, "P38")).not_to_contain_text("only together")
    expect(find(page, "P36")).to_contain_text("Harmful together with other failures")


def test_a_loads_failures_say_what_happens_to_that_load(visit, plant):
    page = visit(sweep(plant, list_loads=True))
    find(page, "RoofCondenser")
    expect(listed(page, "Booster1").locator(".note")).to_have_text("Cut off")
    expect(listed(page, "PumpA").locator(".note")).to_have_text("Low flow")
    assert explain(analyze(plant, fail=["PumpA"]), "RoofCondenser").load.status == "LOW_FLOW"


def test_segments_have_valves_that_can_be_found_and_numbers(visit):
    page = visit(sweep_segments(row_of_loads(3), valves=[Valve("Pipe2", "L1", "Gate7")]))
    expect(page.locator("#legend")).to_contain_text("Isolation valve")
    badges = [x for x, y in spots(page, "#1b2733") if abs(y - 0.5) < 0.004 and 0.22 < x < 0.9]
    assert min(badges) < 0.3 and max(badges) > 0.49
    expect(find(page, "Gate7")).to_contain_text("Closed for")
    assert sorted(names(page).all_inner_texts()) == ["Segment 1", "Segment 2"]
    listed(page, "Segment 2").click()
    expect(page.locator("#legend")).to_contain_text("Valve to close")
    expect(page.locator("#legend")).to_contain_text("Shut for the work")


def test_a_load_that_fails_already_is_not_blamed_on_the_chosen_failure(visit):
    nodes = [pump("P"), consumer("Fine"), consumer("Low", min_pressure=500e3)]
    network = load_data({"nodes": nodes, "pipes": [pipe("A", "P", "Fine"), pipe("B", "P", "Low")]})
    page = visit(sweep(network, list_loads=True))
    expect(page.locator("#legend")).to_contain_text("Low pressure")
    expect(page.locator("#lead")).to_contain_text("Warnings: 1")
    find(page, "A")
    expect(page.locator("#legend li")).to_have_text(["Cut off", "Not served even before", "Supply pump", "Failed"])


def test_without_pass_marks_no_failure_is_plainly_called_harmless(visit):
    nodes = [pump("P"), {"id": "J", "type": "junction", "demand": 0.001}]
    page = visit(sweep(load_data({"nodes": nodes, "pipes": [pipe("A", "P", "J"), pipe("B", "P", "J")]})))
    expect(page.locator("#legend")).to_contain_text("No harm found, but pressure not judged")
    expect(find(page, "A")).to_contain_text("Pressure is not judged")
