"""Each kind of page starts, paints its map and answers a search in Firefox."""

import shutil

import pytest

from fluidgraph_core import RenderOptions, default_engine, load
from tests.html.firefox import ENTER, started
from tests.html.kinds import KINDS, TOWN

PAINTED = """
const done = arguments[0], map = document.getElementById("map");
const count = () => map.getContext("2d").getImageData(0, 0, map.width, map.height).data.filter(Boolean).length;
requestAnimationFrame(() => requestAnimationFrame(() => done(count())));
"""


def test_every_kind_of_page_works(tmp_path):
    """One test, so that parallel workers do not each start a browser."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not on PATH")
    town = load(TOWN)
    with started(program, tmp_path) as firefox:
        for kind, make in KINDS.items():
            page = tmp_path / f"{kind}.html"
            page.write_text(default_engine().render(make(town), "html", RenderOptions()), encoding="utf-8")
            firefox.call("Navigate", url=page.as_uri())
            firefox.call("ElementSendKeys", id=firefox.element("body.ready #search"), text=f"Hospital{ENTER}")
            assert firefox.text("#panel h2") == "Hospital", kind
            assert "Reservoir" in firefox.text("#legend"), kind
            assert "node=Hospital" in firefox.call("GetCurrentURL"), kind
            assert firefox.call("ExecuteAsyncScript", script=PAINTED, args=[]) > 5000, kind
