"""Each thing that one can do, in a real browser against the real server, held against the command that it offers."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from fluidgraph_core import Engine
from tests.app.support import serving
from tests.app.using import (
    add,
    add_table,
    assert_shows,
    case,
    click_on_map,
    command,
    enter,
    offered_result,
    press,
    settled,
    told,
)
from tests.html.reading import find, listed
from tests.reliability.test_declared import junctions  # noqa: F401
from tests.support import EXAMPLES

EXAMPLE, TOWN = EXAMPLES / "example.toml", EXAMPLES / "town.inp"
AT_SEVEN = "start=7+h&duration=3h"


@pytest.fixture
def here(monkeypatch):
    """Where the added tables are, as the page asks of whoever runs its command."""
    monkeypatch.chdir(EXAMPLES)


def test_a_click_gives_the_valves_who_goes_short_and_how_long_it_is_safe(open_app, app, here):
    page = add_table(open_app(app), "valves", EXAMPLES / "town_valves.csv")
    result = offered_result(click_on_map(page, "P22"))
    assert (case(page), result["link"]) == (["P22", "town_valves.csv"], "P22")
    assert_shows(page, result)
    assert result["valves"] and all(valve["name"] in page.inner_text("#panel") for valve in result["valves"])
    hours, minutes = divmod(result["safe_duration"] // 60, 60)
    assert " ".join(f"{n} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n) in told(page).replace(
        "\xa0", " "
    )

    first = result["valves"][0]
    find(page, first["name"])
    further = offered_result(press(page, "It is stuck open"))
    assert further["stuck"] == [first] and set(further["links"]) > set(result["links"])
    assert_shows(page, further)


def test_a_source_or_a_group_can_be_taken_out(open_app, app, tmp_path):
    page = click_on_map(open_app(app, AT_SEVEN), "Works")
    assert offered_result(page)["failed"] == ["Works"]
    grouped = tmp_path / "plant.toml"
    grouped.write_text(f'{EXAMPLE.read_text("utf-8")}\n[[groups]]\nid = "Board"\nmembers = ["V1", "V2"]\n', "utf-8")
    with serving(grouped) as other:
        page = add(open_app(other), "fail", "Board")
        result = offered_result(page)
        assert {load["status"] for load in result["loads"]} == {"UNREACHABLE"}
        assert_shows(page, result)


def test_the_case_is_built_up_edited_and_undone(open_app, app):
    page = click_on_map(open_app(app), "HarbourMain")
    enter(enter(page, "[name=start]", "7 h"), "[name=duration]", "3h")
    alone = offered_result(page)
    assert (alone["start"], alone["duration"]) == (7 * 3600, 3 * 3600)
    assert_shows(page, alone)

    tied = offered_result(press(click_on_map(page, "HarbourTie"), "Open it"))
    assert tied["undelivered_volume"] < alone["undelivered_volume"]
    both = offered_result(press(click_on_map(page, "RisingMain"), "Take out too"))
    assert set(both["failed"]) == {"HarbourMain", "RisingMain"}
    find(page, "Tower")
    low = offered_result(enter(page, ".level input", "1 m"))
    assert low["undelivered_volume"] > both["undelivered_volume"]
    assert_shows(page, low)
    find(page, "Standby")
    press(page, "Start it")
    assert case(page) == [
        "HarbourMain",
        "RisingMain",
        "+0min open HarbourTie",
        "+0min open Standby",
        "Tower.level=1 m",
    ]

    press(page, "Undo")
    page.keyboard.press("Control+z")
    assert offered_result(settled(page)) == both
    press(page, "Remove Taken out: RisingMain")
    press(page, "Edit Action: +0min open HarbourTie")
    late = offered_result(enter(page, "#case-list input", "+1h open HarbourTie"))
    assert tied["undelivered_volume"] < late["undelivered_volume"] < alone["undelivered_volume"]

    page.reload()
    assert (case(settled(page)), offered_result(page)) == (["HarbourMain", "+1h open HarbourTie"], late)
    assert "token" not in page.url


def test_the_run_plays_and_charts_beside_normal_running(open_app, app):
    page = press(open_app(app, f"fail=RisingMain&{AT_SEVEN}"), "Play the run")
    assert_shows(page, offered_result(page))
    assert "No isolation valves are known" in page.inner_text("#lead")
    before = page.inner_text("#clock")
    page.click("#play")
    expect(page.locator("#clock")).not_to_have_text(before)
    for id in ("Tower", "Hospital", "P22"):
        expect(find(page, id).locator("figcaption")).to_contain_text("ormal running")


def test_the_run_of_a_shutdown_keeps_its_title_and_a_narrow_window_leads_with_the_answer(open_app, app):
    page = add_table(open_app(app, f"fail=P22&{AT_SEVEN}"), "valves", EXAMPLES / "town_valves.csv")
    assert press(page, "Play the run").inner_text("h1") == "town · Shutdown of P22" and page.is_visible("#play")
    page.set_viewport_size({"width": 390, "height": 700})
    tops = [page.locator(part).bounding_box()["y"] for part in ("#lead", "#stage", "#ask")]
    assert tops == sorted(tops)


def test_a_refused_form_keeps_what_was_typed_and_has_its_error(open_app, app):
    page = open_app(app)
    page.select_option("#study", "fireflow")
    page.click("#form summary")
    page.fill("[name=flow]", "16 L/s")
    assert "'14'" in enter(page, "[name=residual]", "14").inner_text("#form .refusal")
    assert [page.input_value(f"[name={name}]") for name in ("residual", "flow")] == ["14", "16 L/s"]
    hydrants = offered_result(enter(page, "[name=residual]", "14 m"))["hydrants"]
    assert f"{sum(not each['passes'] for each in hydrants)} of {len(hydrants)} hydrants" in told(page)
    assert press(page, "Undo").locator("[name=residual], .refusal").count() == 0


def test_a_proposed_main_is_built_and_a_bare_level_is_in_the_unit_on_show(open_app, app):
    page = press(click_on_map(open_app(app, AT_SEVEN), "HillLink"), "Build it")
    assert next(link for link in offered_result(page)["links"] if link["link_id"] == "HillLink")["flow"] > 0
    assert page.inner_text("h1").endswith("failed · Open all along: HillLink") and "stuck" not in told(page)
    page.select_option("#pressure-unit", "psi")
    find(page, "Tower")
    assert "Tower.level=4 ft" in case(enter(page, ".level input", "4"))


def test_a_level_alone_is_no_outage_and_a_click_is_not_said_to_take_anything_out(open_app, app):
    assert "take it out" in open_app(app).inner_text("#case")
    page = open_app(app, "start=6:00&now=Tower.level%3D0.6+m")
    assert page.inner_text(".sentence").startswith("These loads are harmed:")
    assert "take it out" not in page.inner_text("#case")


def test_a_form_explains_each_option_with_an_example_that_suits_it(open_app, app):
    page = open_app(app)
    page.select_option("#study", "invest")
    page.click("#form summary")
    names = page.locator("#form [name]").evaluate_all("(fields) => fields.map((field) => field.name)")
    assert names.index("candidates") < names.index("demand") and page.locator("#form .help:visible").count() == len(
        names
    )
    examples = [
        page.get_attribute(f"[name={name}]", "placeholder") for name in ("max_pressure", "recovery", "dry_below")
    ]
    assert examples == ["e.g. 800 kPa, 80 m", "e.g. 24h", ""] and "--" not in page.inner_text("#form")


def test_a_plan_is_tried_with_one_click(open_app, app):
    page = press(open_app(app, f"fail=HarbourMain&{AT_SEVEN}"), "What to do")
    best = offered_result(page)["plans"][0]
    page.get_by_role("button", name="Try this plan").first.click()
    tried = offered_result(settled(page))
    assert case(page) == ["HarbourMain", *(action["text"] for action in best["actions"])]
    assert tried["undelivered_volume"] == pytest.approx(best["undelivered_volume"], rel=1e-3, abs=1e-3)
    assert_shows(page, tried)


def test_a_third_partys_study_has_a_form_and_its_rows_lead_to_the_map(open_app, junctions):  # noqa: F811
    with serving(engine=(engine := Engine([junctions]))) as app:
        page = open_app(app, AT_SEVEN)
        page.select_option("#study", "junctions")
        page.click("#form summary")
        page.get_by_label("Least links").fill("4")
        rows = offered_result(press(page, "Run the study"), engine)["rows"]
        assert "--least-links 4" in command(page)
        cells = page.locator("#details tbody tr").first.locator("td")
        assert cells.all_inner_texts() == [str(value) for value in rows[0].values()]
        cells.first.get_by_role("button").click()
        expect(page.locator("#panel h2")).to_have_text(rows[0]["node_id"])


@pytest.mark.parametrize("row", ["HarbourMain", "P1 + P2"])
def test_a_failure_that_a_study_lists_is_taken_out_with_one_click(open_app, app, row):
    page = open_app(app, f"study=sweep&order=2&elements=P1,P2,HarbourMain&{AT_SEVEN}")
    listed(page, row).click()
    result = offered_result(press(page, "Take this out"))
    assert case(page) == [result["link"], *result["also"]] == row.split(" + ")
    assert_shows(page, result)


def test_a_long_study_shows_its_progress_and_is_cancelled(open_app, app):
    page = open_app(app)
    before = told(page)
    page.select_option("#study", "sweep")
    page.click("#form summary")
    page.get_by_label("Failures at once").fill("3")
    page.get_by_role("button", name="Run the study").click()
    expect(page.locator("#status .count")).to_contain_text(" of ", timeout=60_000)
    assert told(press(page, "Cancel")) == before
    assert "sweep" not in page.url


def test_a_late_answer_never_replaces_a_newer_one(open_app, app):
    page, held = open_app(app, AT_SEVEN), []
    page.route("**/api/answer*", lambda route: route.continue_() if held else held.append(route))
    page.fill("#adder input[type=text]", "P22")
    page.press("#adder input[type=text]", "Enter")
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Edit Taken out: P22").click()
        enter(page, "#case-list input", "HarbourMain")
    assert (offered_result(page)["link"], "HarbourMain" in page.inner_text("h1")) == ("HarbourMain", True)


def test_a_first_look_that_finds_no_harm_is_no_verdict(open_app, app):
    page, held = open_app(app), []
    page.route(
        "**/api/answer*",
        lambda route: route.continue_() if route.request.post_data_json["first_look"] else held.append(route),
    )
    page.fill("#adder input[type=text]", "P3")
    page.press("#adder input[type=text]", "Enter")
    expect(page.locator("#lead")).to_contain_text("Not yet known to be safe")
    assert "one start only" in press(page, "Cancel").inner_text("#lead") and case(page) == ["P3"]
    page.unroute("**/api/answer*")
    assert "No problem found" in press(page, "Go on").inner_text("#lead")


def test_the_audits_findings_are_on_the_map(open_app, tmp_path):
    text = TOWN.read_text("utf-8")
    line = next(line for line in text.splitlines() if line.split()[:1] == ["C16"])
    (path := tmp_path / "town.inp").write_text(text.replace(line, line.replace(line.split()[1], "900", 1), 1), "utf-8")
    with serving(path) as app:
        page = open_app(app)
        page.select_option("#study", "audit")
        found = offered_result(press(page, "Run the study"))["warnings"][0]
        assert found["context"]["elements"][0] == "C16"
        page.locator("#panel .choice").first.click()
        expect(page.locator("#panel")).to_contain_text("C16")


def test_a_pass_mark_is_asked_for_and_an_error_stays_where_it_was_caused(open_app, tmp_path):
    unmarked = re.sub(r"(?im)^ *(demand model|required pressure|minimum pressure).*", "", TOWN.read_text("utf-8"))
    (path := tmp_path / "town.inp").write_text(unmarked, "utf-8")
    with serving(path) as app:
        page = open_app(app, f"fail=HarbourMain&{AT_SEVEN}")
        address, answer = page.url.partition("#")[0], told(page)
        for place, refused in (
            ("#mark", lambda: enter(page, "#mark input", "14")),
            ("#adder + ", lambda: add(page, "fail", "P222")),
            (".times + ", lambda: enter(page, "[name=duration]", "soon")),
        ):
            refused()
            expect(page.locator(f"{place} .refusal")).to_be_visible()
            assert (case(page), page.url.partition("#")[0], told(page)) == (["HarbourMain"], address, answer)
        assert "soon" in page.inner_text(".refusal") and page.input_value("[name=duration]") == "3h"
        marked = offered_result(enter(page, "#mark input", "25 m"))
        assert marked["min_pressure"]["low"] == pytest.approx(25 * 9806.65)
        assert page.locator("#mark:visible, .refusal").count() == 0


def test_the_work_is_taken_away(open_app, app, tmp_path):
    page = open_app(app, f"fail=HarbourMain&{AT_SEVEN}")
    expected = offered_result(page)
    press(page, "Export")

    def saved(name):
        with page.expect_download() as download:
            press(page, name, "dialog")
        return download.value.path().read_bytes()

    assert json.loads(saved(".json")) == expected
    assert saved(".xlsx").startswith(b"PK") and b"FishMarket" in saved(".csv")
    assert saved("The crew's sheet").startswith(b"<!DOCTYPE html>")
    assert b'"HarbourMain"' in saved("The case as a scenario")
    page.get_by_label("System of the coordinates").fill("nowhere")
    press(page, ".gpkg", "dialog")
    expect(page.locator("dialog .refusal")).to_contain_text("nowhere")


def test_it_works_by_keyboard_and_in_chinese(open_app, app):
    page = open_app(app, AT_SEVEN)
    page.focus("#search")
    page.keyboard.type("HarbourMain\n")
    for _stop in range(30):
        page.keyboard.press("Tab")
        if page.locator(":focus").inner_text() == "Take this out":
            break
    page.keyboard.press("Enter")
    assert case(settled(page)) == ["HarbourMain"]
    with page.expect_navigation():
        page.select_option("#language", "zh")
    assert (case(settled(page)), page.inner_text("#case h2")) == (["HarbourMain"], "当前情形")
    assert "FishMarket" in told(page) and "Undelivered" not in told(page)


def test_markup_in_ids_and_cells_stays_text(open_app, tmp_path):
    pipe, node, cell = "<b id=x>V1", "<i id=x>L1", "<u id=x>street"
    text = EXAMPLE.read_text("utf-8").replace('"V1"', f'"{pipe}"').replace('"L1"', f'"{node}"')
    (path := tmp_path / "plant.toml").write_text(text, "utf-8")
    (table := tmp_path / "&lt;s&gt;.csv").write_text(f"node,street\n{node},{cell}\n", "utf-8")
    with serving(path) as app:
        page = add(add_table(open_app(app), "data", table), "fail", pipe)
        assert case(page) == [pipe, table.name] and node in told(page) and pipe in page.inner_text("h1")
        assert "<em id=x>" in add(page, "fail", "<em id=x>").inner_text(".refusal")
        assert pipe in command(page) and node in find(page, node).inner_text()
        assert page.locator("#x").count() == 0
        (valves := tmp_path / "valves.csv").write_text(f"link,node,street\nPipeA,{node},{cell}\n", "utf-8")
        page = add(add_table(open_app(app), "valves", valves), "fail", "PipeA")
        assert cell in page.inner_text("#panel") and cell in told(page) and page.locator("#x").count() == 0


def test_two_tabs_follow_a_file_that_changes_and_a_server_that_stops(open_app, tmp_path):
    path, text = tmp_path / "plant.toml", EXAMPLE.read_text("utf-8")
    shutil.copy(EXAMPLE, path)
    with serving(path) as app:
        first, second = open_app(app, "fail=V1"), open_app(app, "fail=V2")
        assert [case(first), case(second)] == [["V1"], ["V2"]]
        path.write_text(text + "\n[[pipes]\n", "utf-8")
        expect(second.locator(".refusal")).to_contain_text("plant.toml, line", timeout=20_000)
        assert second.get_attribute("body", "data-state") == "stale"
        path.write_text(text.replace("L1", "Kiln"), "utf-8")
        expect(second.locator("#lead")).to_contain_text("Kiln", timeout=20_000)
        assert second.locator(".refusal").count() == 0
    expect(second.locator(".refusal")).to_contain_text("does not answer", timeout=20_000)
    with serving(path, port=app.port) as again:
        expect(second.locator(".refusal")).to_contain_text("started anew", timeout=20_000)
        open_app(again)
        expect(second.locator(".refusal")).to_have_count(0, timeout=20_000)
        assert case(second) == ["V2"]


def test_an_address_that_names_what_is_not_there_keeps_its_case_over_the_map(open_app, app):
    page = open_app(app, "fail=P222")
    assert case(page) == ["P222"] and "P222" in page.inner_text(".refusal")
    assert page.is_visible("#map") and page.get_by_role("button", name="Export").is_disabled()
    assert press(page, "Remove Taken out: P222").locator(".refusal").count() == 0
