import shutil

import pytest
from playwright.sync_api import sync_playwright

from fluidgraph_core import RenderOptions, default_engine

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

    def open_page(result, scripts=True, **options):
        path.write_text(default_engine().render(result, "html", RenderOptions(**options)), encoding="utf-8")
        page = browser.new_page(viewport={"width": 1300, "height": 900}, java_script_enabled=scripts)
        pages.append(page)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        page.goto(path.as_uri())
        if scripts:
            page.wait_for_selector("body.ready")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
