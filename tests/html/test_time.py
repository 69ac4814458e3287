"""Pages that show time: a simulation, a sweep of outages, and the day ahead of an analysis."""

import re
from types import SimpleNamespace

import pytest
from attrs import evolve
from playwright.sync_api import expect

from fluidgraph_core import RenderOptions, analyze
from fluidgraph_plugins.clock import elapsed_text
from fluidgraph_plugins.explanation import compare, explain
from fluidgraph_plugins.reliability import sweep
from fluidgraph_plugins.renderers.html import timeline
from fluidgraph_plugins.simulation import simulate
from tests.html.reading import NULL, find, listed, spots


@pytest.fixture(scope="module")
def run(town):
    return simulate(town, fail=["RisingMain"], start="2:00", duration="8 h")


def test_a_simulation_opens_at_the_outage_and_the_slider_moves_the_map(visit, run):
    page, [tower] = visit(run, pressure_unit="kPa"), run.tanks
    legend, panel = page.locator("#legend"), page.locator("#panel")
    expect(page.locator("#clock")).to_have_text("2:00")
    page.locator(".event", has_text="empty").first.click()
    page.keyboard.press("Escape")
    expect(page.locator("#clock")).to_have_text(elapsed_text(tower.empty_at // 60 * 60))
    for mark in ("Cut off", "Empty tank", "Failed"):
        expect(legend).to_contain_text(mark)
    expect(panel.get_by_role("img", name="Tank level (m)")).to_be_visible()
    expect(find(page, "Hospital").locator(".now")).to_contain_text(f"Cut offPressure{NULL}")
    expect(panel.get_by_role("img", name="Pressure (kPa)")).to_be_visible()

    page.locator("#time").fill("1")
    pressure = next(load.pressure for load in run.at("1:00").loads if load.load_id == "Hospital")
    expect(panel.locator(".now")).to_contain_text(f"1:00StatusServedPressure{pressure / 1e3:.4g} kPa")
    expect(legend).not_to_contain_text(re.compile("Cut off|Empty tank|Failed"))
    page.locator("#time").press("ArrowLeft")
    expect(page).to_have_url(re.compile("node=Hospital&hours=0$"))
    page.select_option("#colour", "Pressure")
    expect(legend).to_contain_text(re.compile(r"^PressureUnder \d+ kPa"))


def test_play_runs_to_the_end_and_an_event_leads_to_its_time(visit, run):
    page = visit(run)
    page.locator("#time").fill(page.locator("#time").get_attribute("max"))
    page.locator("#time").press("ArrowLeft")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#clock")).to_have_text("day 2, 10:00")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.locator(".event", has_text="RisingMain goes out of service").click()
    expect(page.locator("#clock")).to_have_text("2:00")
    expect(page.locator("#panel h2")).to_have_text("RisingMain")


def test_a_long_run_keeps_its_worst_steps_and_says_so(visit, run, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_VALUES", 1)
    page = visit(run)
    expect(page.locator("#panel")).to_contain_text(f"2 of the {len(run.times)} steps")
    expect(page.locator("#legend")).to_contain_text("Cut off")


def test_a_chosen_outage_shows_when_harm_begins_who_is_out_and_which_tanks_empty(visit, town):
    page = visit(sweep(town, list_loads=True, start=0))
    day = simulate(town, fail=["RisingMain"])
    hours = day.first_harm / 3600
    page.select_option("#colour", "Harm after")
    expect(page.locator("#legend")).to_contain_text(re.compile(r"^Harm afterUnder [\d.]+ h"))
    listed(page, "RisingMain").click()
    expect(page.locator("#panel")).to_contain_text(f"Harm begins after {hours:.1f} h.")
    expect(listed(page, "Tower")).to_contain_text(f"after {day.tanks[0].empty_at / 3600:.1f} h")
    fate = f"after {hours:.1f} h, for {24 - hours:.1f} h"
    expect(listed(page, "Hospital").first).to_contain_text(fate)
    listed(page, "Hospital").first.click()
    expect(listed(page, "RisingMain")).to_contain_text(f"Cut off, {fate}")


@pytest.mark.parametrize("look_ahead", [True, False])
def test_no_page_of_a_failure_that_drains_the_tower_is_green(visit, town, look_ahead):
    failed = analyze(town, fail=["RisingMain"], look_ahead=look_ahead)
    for result in (explain(failed, "Hospital"), compare(analyze(town), failed), failed):
        page = visit(result)
        conclusion = page.locator("#lead")
        expect(conclusion).to_contain_text("Service at risk" if look_ahead else "Needs attention")
        expect(conclusion).to_contain_text("Harm comes later" if look_ahead else "3.9 h")
    assert not spots(page, "#1e8a5a"), "the colour of a load that is served"
    expect(page.locator("#legend")).to_contain_text("Goes out of service later" if look_ahead else "On tanks alone")


def test_a_run_with_no_solved_step_has_a_map_without_a_slider(visit, run):
    report = run.to_report(RenderOptions())
    drawn = report.map()
    stepless = evolve(report, map=lambda: evolve(drawn, timeline=evolve(drawn.timeline, times=[])))
    page = visit(SimpleNamespace(to_report=lambda options: stepless))
    expect(page.locator("#map")).to_be_visible()
    expect(page.locator("#time")).to_be_hidden()
