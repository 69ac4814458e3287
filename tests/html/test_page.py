"""The page, driven in Chromium as a reader would use it."""

import re
from itertools import pairwise

from attrs import frozen
from playwright.sync_api import expect

from fluidgraph_core import analyze, load, load_data, speaking
from fluidgraph_plugins.explanation import compare, explain
from fluidgraph_plugins.reliability import sweep
from fluidgraph_plugins.renderers.html import views
from fluidgraph_plugins.reporting import Column, Display, Report, Section, Table
from tests.html.networks import consumer, pipe, pump
from tests.html.reading import NULL, column, find, listed, names, printing, spots, under_centre
from tests.support import EXAMPLES


def test_a_full_page_keeps_the_worst_scenario_whole_and_says_what_it_left_out(visit, example, monkeypatch):
    monkeypatch.setattr(views, "MOST_ELEMENTS", 1)
    page = visit([analyze(example, "normal"), analyze(example, "v1_failure")])
    names(page).get_by_text("L1").click()
    expect(page.locator("#panel")).to_contain_text("V1 has failed")
    page.locator("#views").get_by_text("normal").click()
    expect(page.get_by_text("no room for this scenario's map")).to_be_visible()
    expect(page.locator("#map")).to_be_hidden()


def test_a_chosen_load_is_explained_and_followed_into_another_scenario(visit, example):
    page = visit([analyze(example, "normal"), analyze(example, "v1_failure")])
    expect(page.locator(".overview")).to_contain_text("1 of 2 scenarios")
    page.locator("#views").get_by_text("normal").click()
    names(page).get_by_text("L1").click()
    panel = page.locator("#panel")
    expect(panel).to_contain_text("50.4 kPa above its minimum of 300 kPa")
    expect(panel.locator(".chart circle title")).to_have_text(
        ["P1: 400 kPa", "J1: 380.4 kPa", "N1: 378.4 kPa", "L1: 350.4 kPa"]
    )
    expect(panel.locator("figcaption")).to_contain_text("Minimum 300")

    page.locator("#views").get_by_text("v1_failure").click()
    expect(panel).to_contain_text("Cut off from supply: V1 has failed.")
    expect(panel).to_contain_text(f"Pressure{NULL}")
    expect(panel.locator(".chart")).to_have_count(0)
    expect(page.locator("#legend")).to_contain_text("Cut-off zone")
    expect(column(page, "Loads", 3)).to_have_text([f"{NULL} cut off", "371.65"])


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
    expect(page.locator(".chart circle title").last).to_have_text("L1: 3.504 bar")
    assert "kPa" not in page.inner_text("main")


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
    expect(page.locator("#map")).to_be_hidden()


def test_a_plugins_own_result_gets_a_page_without_a_map(visit):
    @frozen
    class Census:
        def to_report(self, options):
            table = Table([Column("n", "Number", "count")], [(2,), (None,), (1,)])
            return Report("Census", "Fine.", "good", Display.of(options), [Section("Counts", table=table)])

    page = visit(Census())
    page.get_by_role("button", name="Number").click()
    expect(column(page, "Counts", 1)).to_have_text(["1", "2", f"{NULL} not solved, or does not apply"])
    expect(page.locator("#map")).to_be_hidden()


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
    command = {"fluidgraph", "analyze", "FILE", "fail"}
    assert english <= {"FluidGraph", "branches", "base", "null", "MainPipe", "PipeA", "PipeB", *command}


def test_a_chinese_page_translates_valve_types_and_the_solver(visit, town):
    with speaking("zh"):
        page = visit(analyze(town), top=0)
    expect(find(page, "HarbourPRV")).to_contain_text("减压阀")
    assert not re.search(r"\b(prv|looped)\b", page.inner_text("body"))


def test_a_supply_path_reads_in_the_direction_of_flow(visit, plant):
    result = analyze(plant, "north_burst")
    path = explain(result, "Reactor1").path
    drawn = {link.link_id: link.start for link in result.links}
    against = next(step for step in path if step.start != drawn[step.link_id])
    page = visit(result)
    find(page, "Reactor1").get_by_text("Supply path", exact=True).click()
    expect(listed(page, against.link_id).locator(".note")).to_have_text(f"{against.flow * 1e3:.2f} L/s")
    listed(page, against.link_id).click()
    expect(page.locator("#panel")).to_contain_text(f"From{against.start}To{against.end}")
    expect(page.locator("#panel")).to_contain_text(f"Loss{against.loss / 1e3:.2f} kPa")


def test_a_failing_load_beside_a_source_is_on_top_and_is_pointed_to_from_afar(visit):
    far = [consumer(f"L{n}", x=n, y=0) for n in range(1, 300)]
    nodes = [pump("P", x=0, y=0), consumer("High", x=0, y=0.001, min_pressure=500e3), *far]
    ids = ["P", *(node["id"] for node in far)]
    pipes = [pipe("Riser", "P", "High"), *(pipe(f"To{b}", a, b, 1e3) for a, b in pairwise(ids))]
    page = visit(analyze(load_data({"nodes": nodes, "pipes": pipes})))
    orange, red = "#e07800", "#c62828"
    assert len(spots(page, orange)) > 20 and spots(page, red), "the load and its ring"
    find(page, "L290")
    assert not spots(page, orange)
    assert max(x for x, _y in spots(page, red)) < 0.03, "a pointer at the western edge"
    page.click("#fit")
    printing(page)
    assert len(spots(page, orange)) > 100


def test_a_link_is_drawn_through_its_vertices(visit):
    bent = pipe("A", "P", "L") | {"vertices": [[0, 1], [2, 1], [2, 2]]}
    page = visit(analyze(load_data({"nodes": [pump("P", x=0, y=0), consumer("L", x=1.5, y=2)], "pipes": [bent]})))
    expect(under_centre(page)).to_have_text("A")


def test_any_map_can_be_coloured_by_pressure_or_velocity(visit, example):
    page = visit(analyze(example), pressure_unit="psi", flow_unit="gpm")
    page.select_option("#colour", "Velocity")
    expect(page.locator("#legend")).to_contain_text("ft/s")
    expect(names(page).first).to_have_text("MainPipe")
    page.select_option("#colour", "Pressure")
    expect(page.locator("#panel h2")).to_have_text("Pressure, worst first")
    expect(page.locator("#panel .choice").first).to_have_text("L150.82 psi")
    assert spots(page, "#3f1a6b")


def test_us_units_reach_lengths(visit, town):
    page = visit(explain(analyze(town), "Hospital"), pressure_unit="psi", flow_unit="gpm")
    expect(page.locator("#panel .chart")).to_contain_text("Distance from the source (ft)")
    assert not re.search(r"\d m\b|\(m\)|m/s|kPa|L/s", page.inner_text("main"))


def test_a_page_states_its_assumptions_and_its_scenario(visit, plant):
    page = visit(analyze(plant, "summer"), flow_unit="m3/h")
    assumptions = page.get_by_role("list", name="Assumptions")
    for said in ("one instant", "Pass mark", "Demand: fixed", "chiller at full duty", "Chiller = 70 m³/h"):
        expect(assumptions).to_contain_text(said)


def test_an_exchanger_is_a_load_on_its_link_with_a_way_there_and_back(visit):
    result = analyze(load(EXAMPLES / "data_hall.toml"), fail=["SV4", "SV5"])
    page = visit(result)
    expect(page.locator("#legend")).to_contain_text("Exchanger")
    listed(page, "CRAH2").click()
    expect(page).to_have_url(re.compile("link=CRAH2"))
    expect(page.locator("#panel")).to_contain_text("StatusCut off")
    trip = explain(result, "CRAH1").path
    expect(find(page, "CRAH1").locator(".chart circle")).to_have_count(len(trip) + 1)
