"""Moving, searching, sorting and printing, by mouse, keyboard and touch."""

import re

from playwright.sync_api import expect

from fluidgraph_core import analyze, load
from fluidgraph_plugins.reliability import reliability, sweep
from tests.html.networks import row_of_loads
from tests.html.reading import centre, column, find, names, painted, printing, under_centre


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
    page.locator("#map").press("ArrowDown")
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


def test_search_asks_which_of_a_link_and_a_node_with_one_id_and_keeps_the_focus(visit, tmp_path):
    file = tmp_path / "twins.inp"
    file.write_text("[RESERVOIRS]\nR 100\n[JUNCTIONS]\n10 0 1\n[PIPES]\n10 R 10 100 12 100\n")
    page = visit(analyze(load(file)))
    expect(find(page, "10").locator("h2")).to_have_text("Loads, worst first")
    expect(page.locator("#matches").get_by_role("option")).to_have_text(["10Link", "10Node"])
    for keys, kind in ((["ArrowDown", "Enter"], "link"), (["ArrowDown", "ArrowUp", "Enter"], "node")):
        for key in keys:
            page.keyboard.press(key)
        expect(page).to_have_url(re.compile(f"{kind}=10"))
        expect(page.locator("#search")).to_be_focused()


def test_search_goes_close_to_its_result_and_zooming_keeps_the_choice_in_place(visit):
    page = visit(analyze(row_of_loads(200)))
    find(page, "L190")
    expect(under_centre(page)).to_have_text("L190")
    page.locator("#map").press("ArrowLeft")
    for _press in range(4):
        page.click("#zoom-in")
    x, y = centre(page)
    page.mouse.move(x + 60, y)
    expect(page.locator("#tooltip strong")).to_have_text("L190")


def test_a_choice_has_an_address_and_back_undoes_it(visit, example):
    page = visit([analyze(example, "normal"), analyze(example, "v1_failure")])
    heading = find(page, "L2").locator("h2")
    page.locator("#views").get_by_text("normal").click()
    page.select_option("#colour", "Pressure")
    find(page, "L1")
    sent = page.url
    for _step in range(2):
        page.go_back()
    expect(heading).to_have_text("L2")
    expect(page.locator("#colour")).to_have_value("Status")
    for _step in range(2):
        page.go_back()
    expect(heading).to_have_text("Loads, worst first")
    page.goto("about:blank")
    page.goto(sent)
    expect(page.locator("#panel")).to_contain_text("L1 is served.")
    expect(page.locator("#colour")).to_have_value("Pressure")
    page.goto(sent.split("#")[0] + "#view=9&node=nothing&colour=none&case=x&hours=y")
    expect(heading).to_have_text("Loads, worst first")


def test_show_more_hands_the_focus_to_the_first_new_entry(visit):
    page = visit(analyze(row_of_loads(40)))
    page.locator("#panel").get_by_text("Show more").press("Enter")
    expect(page.locator("#panel .choice").nth(14)).to_be_focused()
    table = page.get_by_role("table", name="Loads")
    page.locator("section", has=table).get_by_text("Show more").press("Enter")
    expect(table.locator("tbody tr").nth(30)).to_be_focused()


def test_no_column_is_cut_at_1280_pixels_or_on_paper(visit, plant, town):
    for result in (analyze(plant, "north_burst"), reliability(plant), sweep(town, list_loads=True)):
        page = visit(result)
        overflow = "[...document.querySelectorAll('table')].map((t) => t.offsetWidth - t.parentElement.clientWidth)"
        assert max(page.evaluate(overflow)) <= 1
        page.set_viewport_size({"width": 688, "height": 1000})  # A4 within its margins
        printing(page)
        assert max(page.evaluate(overflow)) <= 1


def test_print_names_every_load_of_the_chosen_failure(visit):
    page = visit(sweep(row_of_loads(40), list_loads=True))
    find(page, "Pipe1")
    expect(names(page)).to_have_count(40)
    printing(page)
    expect(names(page)).to_have_count(40)


def test_a_page_that_opens_straight_for_print_has_its_map(visit):
    page = visit(analyze(row_of_loads(3)))
    page.emulate_media(media="print")
    page.reload()
    page.wait_for_selector("body.ready")
    assert page.locator("#map").bounding_box()["height"] > 300


def test_on_a_phone_the_answer_comes_before_the_map(visit, example):
    page = visit(analyze(example, "v1_failure"), phone=True)
    for part in (".sentence", ".figures", "#map"):
        expect(page.locator(part)).to_be_in_viewport()
    assert page.locator("#lead").bounding_box()["y"] < page.locator("#stage").bounding_box()["y"]


def test_on_a_phone_one_finger_scrolls_the_page_and_a_tap_shows_the_panel(visit):
    page = visit(analyze(row_of_loads(2), fail=["Pipe2"]), phone=True)
    x, y = centre(page)
    page.touchscreen.tap(x, y)
    expect(page.locator("#panel h2")).to_have_text("L1")
    expect(page.locator("#panel .verdict")).to_be_in_viewport()
    (x, y), before = centre(page), page.evaluate("scrollY")
    session = page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), *(("touchMove", 20 * n) for n in range(1, 6))):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("(before) => scrollY > before + 40", arg=before)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
