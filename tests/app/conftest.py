import pytest

from tests.app.support import serving
from tests.app.using import settled
from tests.html.conftest import browser  # noqa: F401


@pytest.fixture(scope="module")
def app():
    with serving() as app:
        app.ask("isolate", link="P22", start="1 h")  # which may compile the solver
        yield app


@pytest.fixture
def open_app(browser, app):  # noqa: F811
    """Opens a tab. The test fails on any script error, and on any request to another place than an app."""
    context, trouble = browser.new_context(viewport={"width": 1440, "height": 900}), []
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: trouble.append(error.error.stack))
    context.on("console", lambda said: "Content Security" in said.text and trouble.append(said.text))
    places = set()
    context.on("request", lambda sent: sent.url.startswith(tuple(places)) or trouble.append(sent.url))

    def open_tab(app, fields=""):
        places.add(f"http://127.0.0.1:{app.port}/")
        page = context.new_page()
        page.goto(f"{app.address}&{fields}".rstrip("&"))
        return settled(page)

    yield open_tab
    context.close()
    assert trouble == []
