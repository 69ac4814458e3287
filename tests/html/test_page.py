"""The page, driven in Chromium as a reader would use it."""

import re

import pytest
from attrs import evolve, frozen
from playwright.sync_api import expect

from fluidgraph_core import analyze, load, load_data, speaking
from fluidgraph_plugins.explanation import compare, explain
from fluidgraph_plugins.reliability import AffectedLoads, SweepCase, reliability, sweep, sweep_segments
from fluidgraph_plugins.renderers.html import views
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table
from tests.html.networks import consumer, pipe, pump, row_of_loads
from tests.support import EXAMPLES

NULL = "no value (null)"


@pytest.fixture(scope="module")
def example():
    return load(EXAMPLES / "example.toml")


def find(page, id):
    page.fill("#search", id)
    page.press("#search", "Enter")
    return page.locator("#panel")


def column(page, table, number):
    return page.get_by_role("table", name=table, exact=True).locator(f"td:nth-child({number})")


def names(page):
    return page.locator("#panel .name:visible")


def painted(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def centre(page):
    painted(page)
    box = page.locator("#stage").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_full_page_keeps_the_worst_scenario_whole_and_says_what_it_left_out(visit, example, monkeypatch):
    monkeypatch.setattr(views, "MOST_ELEMENTS", 1)
    page = visit([analyze(example, "normal"), analyze(example, "v1_failure")])
    expect(page.get_by_text("no room for this scenario's map")).to_be_visible()
    expect(page.locator("#map")).to_be_hidden()
    page.locator("#views").get_by_text("v1_failure").click()
    names(page).get_by_text("L1").click()
    expect(page.locator("#panel")).to_contain_text("V1 has failed")


def test_a_chosen_load_is_explained_and_followed_into_another_scenario(visit, example):
    page = visit([analyze(example, "normal"), analyze(example, "v1_failure")])
    expect(page.locator(".conclusion").first).to_contain_text("1 of 2 scenarios")
    names(page).get_by_text("L1").click()
    panel = page.locator("#panel")
    expect(panel).to_contain_text("50.4 kPa above its minimum of 300 kPa")
    expect(panel.locator(".profile circle title")).to_have_text(
        ["P1: 400 kPa", "J1: 380.4 kPa", "N1: 378.4 kPa", "L1: 350.4 kPa"]
    )
    expect(panel.locator("figcaption")).to_contain_text("Minimum 300")

    page.locator("#views").get_by_text("v1_failure").click()
    expect(panel).to_contain_text("Cut off from supply: V1 has failed.")
    expect(panel).to_contain_text(f"Pressure{NULL}")
    expect(panel.locator(".profile")).to_have_count(0)
    expect(page.locator("#legend")).to_contain_text("Cut-off zone")
    expect(column(page, "Loads", 3)).to_have_text([NULL, "371.65"])


def test_the_map_answers_to_hover_click_drag_and_wheel(visit):
    page = visit(analyze(row_of_loads(2)))
    x, y = centre(page)
    page.mouse.move(x, y)
    expect(page.locator("#tooltip")).to_contain_text("L1")
    page.mouse.down()
    page.mouse.move(x, y + 100, steps=3)
    page.mouse.up()
    expect(page.locator("#panel h2")).to_have_text("Loads, worst first")
    painted(page)
    page.mouse.click(x + 190, y + 100)
    expect(page.locator("#panel h2")).to_have_text("L2")
    page.mouse.move(x, y + 100)
    page.mouse.wheel(0, -300)
    painted(page)
    page.mouse.click(x + 190, y + 100)
    expect(page.locator("#panel h2")).to_have_text("Pipe2")


def test_the_keyboard_is_enough(visit):
    page = visit(analyze(row_of_loads(2)))
    x, y = centre(page)
    for key in ("Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    painted(page)
    page.mouse.move(x, y - 60)
    expect(page.locator("#tooltip")).to_contain_text("L1")
    for key in ("Tab", "l", "2", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#panel h2")).to_have_text("L2")
    page.keyboard.press("Escape")
    expect(page.locator("#panel h2")).to_have_text("Loads, worst first")


def test_tables_sort_by_value_with_null_last_and_print_in_full(visit):
    page = visit(analyze(row_of_loads(30), fail=["Pipe30"]), top=20)
    table, ids = page.get_by_role("table", name="Loads"), column(page, "Loads", 1)
    expect(ids).to_have_count(20)
    table.get_by_role("button", name="Load", exact=True).click()
    expect(ids.nth(9)).to_have_text("L10")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(ids).to_have_count(30)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(ids).to_have_count(20)
    page.locator("section", has=table).get_by_text("Show more").click()
    for first in ("L29", "L1"):
        table.get_by_role("button", name="Pressure").press("Enter")
        expect(ids.first).to_have_text(first)
        expect(ids.last).to_have_text("L30")
    ids.get_by_text("L7").click()
    expect(page.locator("#panel h2")).to_have_text("L7")
    assert page.pdf().startswith(b"%PDF")


def test_a_sweep_shows_who_a_link_affects_and_what_harms_a_load(visit):
    page = visit(sweep(row_of_loads(3), list_loads=True))
    expect(page.locator("#legend")).to_contain_text("Loses 2 L/s or more")
    page.mouse.click(*centre(page))
    expect(page.locator("#panel h2")).to_have_text("Pipe2")
    expect(page.locator("#panel")).to_contain_text("It takes 2 L/s of demand out of service.Cut off: 2")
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
    page = visit(evolve(result, cases=[SweepCase(("Pipe1",), False)]))
    expect(page.locator("#legend")).to_contain_text("Failure not solved")
    expect(page.locator("#panel .note")).to_have_text([NULL])


def test_cut_sets_and_segments_are_on_the_map(visit, example):
    page = visit(reliability(example, order=2))
    find(page, "L2")
    assert sorted(names(page).all_inner_texts()) == ["MainPipe", "P1", "PipeB", "V2"]
    expect(find(page, "V1")).to_contain_text("Out of service: 1")
    panel = find(visit(sweep_segments(example)), "PipeA")
    expect(panel).to_contain_text("Valves to close: V1")
    expect(panel.locator(".name")).to_have_text(["L1"])


def test_a_comparison_shows_the_change_and_the_start(visit, example):
    page = visit(compare(analyze(example, "normal"), analyze(example, "v1_failure")))
    expect(page.locator("#legend")).to_contain_text("Status changed")
    expect(find(page, "L2")).to_contain_text("Change+16.00 kPa")
    expect(page.locator("figcaption")).to_contain_text("Before")
    page.locator("#views button").last.click()
    expect(page.locator("#panel")).to_contain_text("355.65 kPa")


def test_an_explanation_opens_on_its_load_in_the_chosen_unit(visit, example):
    page = visit(explain(analyze(example), "L1"), pressure_unit="bar")
    expect(page.locator("#panel .verdict")).to_contain_text("3.504 bar")
    expect(page.locator(".profile circle title").last).to_have_text("L1: 3.504 bar")
    assert "kPa" not in page.inner_text("body")


def test_an_unsolved_network_shows_no_zone_as_cut_off(visit):
    network = load_data({"nodes": [pump("P"), consumer("L")], "pipes": [pipe("A", "P", "L"), pipe("B", "P", "L")]})
    page = visit(analyze(network, solver="tree"))
    expect(page.locator("#legend li")).to_have_text(["Not judged", "Supply pump", "Flow not known"])
    expect(find(page, "A")).to_contain_text(f"Flow{NULL}")


def test_ids_and_names_stay_text(visit):
    ids = ["</script><img src=x onerror=alert(1)>", "<!--", "__proto__", "{{ 7 * 7 }}$&{count}", '"><b>泵']
    tables = {
        "network": {"name": "</title><i>Plant"},
        "nodes": [pump("constructor"), *map(consumer, ids)],
        "pipes": [pipe(f"<u>{n}", "constructor", id) for n, id in enumerate(ids)],
        "scenarios": [{"id": "<s>", "failed": ["<u>0"]}],
    }
    network = load_data(tables)
    for result in ([analyze(network, "<s>"), analyze(network)], sweep(network, list_loads=True)):
        page = visit(result)
        assert page.title().startswith("</title><i>Plant")
        for id in ids:
            expect(find(page, id).locator("h2")).to_have_text(id)
        expect(page.locator("img, i, b, u, s")).to_have_count(0)


def test_without_scripts_the_conclusion_and_tables_remain(visit, example):
    page = visit(analyze(example, "v1_failure"), scripts=False)
    assert re.search(r"1 of 2 loads is not served.*371\.65", page.inner_text("main"), re.DOTALL)
    expect(page.locator("#explorer")).to_be_hidden()


def test_a_plugins_own_result_gets_a_page_without_a_map(visit):
    @frozen
    class Census:
        def to_report(self, options):
            table = Table([Column("n", "Number", "count")], [(2,), (None,), (1,)])
            return Report("Census", "Fine.", "good", Display.of(options), [Section("Counts", table=table)])

    page = visit(Census())
    page.get_by_role("button", name="Number").click()
    expect(column(page, "Counts", 1)).to_have_text(["1", "2", NULL])
    expect(page.locator("#explorer")).to_be_hidden()


def test_a_load_that_is_both_short_and_on_tanks_is_drawn_as_short(visit):
    result = sweep(row_of_loads(1), list_loads=True)
    both = AffectedLoads((), ("L1",), (), ("L1",))
    page = visit(evolve(result, cases=[SweepCase(("Pipe1",), True, 0, 1, 0, 0.001, 1, 0.001, 2.5, both)]))
    expect(find(page, "link:Pipe1")).to_contain_text("The tanks last about 2.5 h")
    expect(page.locator("#legend li")).to_have_text(["Low pressure", "Supply pump", "Failed"])


def test_a_large_map_slides_while_dragged_and_then_answers_where_it_rests(visit):
    page = visit(analyze(row_of_loads(600)))
    x, y = centre(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + 100, steps=3)
    page.mouse.up()
    expect(page.locator("#map")).to_have_css("transform", "none")
    page.mouse.click(x, y + 100)
    expect(page.locator("#panel h2")).to_have_text(re.compile(r"(L|Pipe)30[01]"))


def test_coordinates_that_are_all_alike_count_as_none(visit):
    nodes = [pump("P", x=0, y=0), consumer("L", x=0, y=0)]
    page = visit(analyze(load_data({"nodes": nodes, "pipes": [pipe("A", "P", "L")]})))
    expect(page.locator("#layout-note")).to_contain_text("automatic")


def test_a_chinese_page_has_no_english_left(visit, example):
    with speaking("zh"):
        page = visit(sweep(example, list_loads=True))
    expect(find(page, "V1")).to_contain_text("无有效值（null）")
    assert page.get_attribute("html", "lang").startswith("zh")
    english = set(re.findall(r"[A-Za-z]{4,}", page.inner_text("body")))
    assert english <= {"FluidGraph", "branches", "base", "null", "MainPipe", "PipeA", "PipeB"}
