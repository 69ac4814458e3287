"""The pages of a planner's studies: isolate, risk, fire flow and options."""

import re

import pytest
from playwright.sync_api import expect

from fluidgraph_core import load
from fluidgraph_plugins.reliability import compare_options, fire_flow, isolate, sweep_segments
from tests.html.kinds import KINDS, TOWN, VALVES
from tests.html.reading import find, listed, names, printing, spots
from tests.support import NETWORKS, needs_shared


@pytest.fixture(scope="module")
def plan():
    return load(TOWN)


def test_a_shutdown_sheet_shows_its_valves_and_prints_on_two_pages(visit, plan):
    result = KINDS["isolation"](plan)
    page = visit(result)
    expect(page.locator("#legend")).to_contain_text(re.compile("No water.*Valve to close.*Shut for the work"))
    expect(names(page)).to_have_text([*(valve.name for valve in result.valves), "C21"])
    expect(listed(page, "C21")).to_contain_text("at once, for 8 h")
    expect(page.get_by_role("img", name="Safe for (h)")).to_be_visible()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2
    printing(page)
    expect(page.get_by_role("table", name="Valves")).to_contain_text(result.valves[0].name)


def test_fire_flow_colours_the_hydrants_and_lists_the_weakest_first(visit, town):
    result = fire_flow(town, nodes=["H5", "Mill", "School"], residual="14 m", flow="20 L/s")
    page = visit(result)
    expect(page.locator("#legend")).to_contain_text("Available flowUnder 20 L/s")
    expect(names(page)).to_have_text([hydrant.node_id for hydrant in result.hydrants])
    assert spots(page, "#c62828")
    names(page).first.click()
    expect(page.locator("#panel")).to_contain_text(f"Available flow{result.hydrants[0].available_flow * 1e3:.2f} L/s")


def test_the_state_before_a_shutdown_that_starts_at_once_is_that_of_normal_running(visit, plan):
    page = visit(isolate(plan, "P33", valves=VALVES, start=0, duration="8 h"))
    expect(find(page, "C21").locator(".verdict")).to_contain_text("C21 is served")


def test_options_of_segments_colour_every_link_of_a_segment_that_changes(visit, plan):
    result = compare_options(sweep_segments, plan, ["base", "hill_link"], valves=VALVES, start=0)
    page, most = visit(result), next(row for row in result.elements if len(row.ids) > 1)
    page.select_option("#colour", "Change: Undelivered")
    expect(listed(page, most.ids[-1])).to_be_visible()


@needs_shared
def test_a_doubt_of_the_model_itself_is_said_once_and_not_charged_to_a_shutdown(visit):
    sheet = isolate(load(NETWORKS / "net6.inp", min_pressure="20 psi"), "LINK-1000", start=0, duration="1 h")
    assert sheet.passes and sheet.run.doubts
    assert "It takes no further load out of service." in visit(sheet).inner_text("#panel")
    assert visit(sheet.run).inner_text("#lead").count("PUMP-3882") == 1
