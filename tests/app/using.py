"""What a user does in the app, and sees in it."""

import re

import pytest

from tests.app.support import result_of
from tests.html.reading import centre, find


def settled(page):
    page.wait_for_selector("body:is([data-state=ready], [data-state=stale])")
    return page


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()
    return settled(page)


def click_on_map(page, id):
    find(page, id)
    page.mouse.click(*centre(page))
    return settled(page)


def enter(page, selector, text):
    page.fill(selector, text)
    page.press(selector, "Enter")
    return settled(page)


def add(page, kind, text):
    page.select_option("#adder select", kind)
    return enter(page, "#adder input[type=text]", text)


def add_table(page, kind, path):
    page.select_option("#adder select", kind)
    with page.expect_response("**/api/answer*"):
        page.set_input_files("#adder input[type=file]", path)
    return settled(page)


def case(page):
    return page.locator("#case-list .value").all_inner_texts()


def command(page):
    press(page, "Export")
    text = page.inner_text("#command")
    press(page, "Close", "dialog")
    return text


def offered_result(page, engine=None):
    return result_of(command(page), engine)


def told(page):
    """All that the page says of the answer."""
    return " ".join(page.locator("#lead, #details").all_text_contents())


def assert_shows(page, result):
    """The water that a run or a shutdown loses, as the page words it."""
    shown = re.findall(r"Undelivered: ([\d,.]+)\sm³", told(page))
    assert float(shown[0].replace(",", "") if shown else 0) == pytest.approx(result["undelivered_volume"], abs=0.051)
