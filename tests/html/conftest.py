import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from fluidgraph_core import RenderOptions, default_engine, load
from tests.support import EXAMPLES

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


# Playwright keeps an event loop running, so it must stop before tests that run their own.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's page. The test fails on any console message, script error or request beyond the file."""
    path, trouble, pages = tmp_path / "report.html", [], []

    def open_page(result, scripts=True, phone=False, **options):
        path.write_text(default_engine().render(result, "html", RenderOptions(**options)), encoding="utf-8")
        size = {"width": 390, "height": 700} if phone else {"width": 1280, "height": 1000}
        page = browser.new_page(viewport=size, is_mobile=phone, has_touch=phone, java_script_enabled=scripts)
        pages.append(page)
        page.set_default_timeout(15_000)
        # Reading the map's pixels draws a hint on speed.
        page.on("console", lambda message: "willReadFrequently" in message.text or trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url))
        page.goto(path.as_uri())
        if scripts:
            page.wait_for_selector("body.ready")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def example():
    return load(EXAMPLES / "example.toml")


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    """With standbys that do not start by themselves."""
    file = tmp_path_factory.mktemp("plant") / "plant.toml"
    file.write_text(re.sub(r"standby_for = .*", "", (EXAMPLES / "plant.toml").read_text("utf-8")), "utf-8")
    return load(file)


@pytest.fixture(scope="module")
def town():
    return load(EXAMPLES / "town.inp")
