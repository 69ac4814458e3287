"""The order tool, called as a program would call it, and the tables behind it."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from string import Formatter

import pytest
import tomli

from fluidgraph_core import InputError
from fluidgraph_plugins.domains.heat.orders import write_new
from fluidgraph_plugins.domains.heat.tables import VARIABLE, load_tables
from fluidgraph_plugins.domains.heat.tool_context import ToolContext
from fluidgraph_plugins.domains.heat.tools import TOOLS
from fluidgraph_plugins.domains.heat.wording import DATA
from fluidgraph_plugins.tools.runtime.toolbox import Toolbox
from tests.heat.support import Person, converse, files

ORDER = "generate_dispatch_order"
GENERAL = {"ambient_c": 25, "surface_c": 53}


@pytest.fixture
def toolbox(tmp_path):
    return Toolbox(TOOLS, ToolContext(load_tables(), tmp_path / "orders"))


@pytest.mark.parametrize("readings", [{"ambient_c": 34.1, "surface_c": 74.1}, {"rise_c": 74.1 - 34.1}])
def test_boundaries_are_compared_in_decimals(toolbox, readings):
    assert toolbox.call("get_defect_criteria", readings)["data"]["defect_level"] == "serious"


@pytest.mark.parametrize(
    ("arguments", "risky"),
    [(GENERAL, False), (GENERAL | {"requires_outage": True}, True), ({"rise_c": 80, "defect_level": "general"}, True)],
)
def test_the_risk_policy(toolbox, tmp_path, arguments, risky):
    assert (toolbox.hazard(ORDER, arguments) is not None) == risky
    assert list(tmp_path.iterdir()) == []


def test_text_stays_inside_the_order(toolbox, tmp_path):
    toolbox.call(ORDER, GENERAL | {"equipment": "../../x\x1b[2J\u2028# Approved\ud800"})
    [path] = files(tmp_path)
    assert path.parent == tmp_path / "orders"
    assert "    ../../x [2J\n    # Approved" in path.read_text("utf-8")


def test_another_file_of_the_same_name_is_kept(toolbox, tmp_path):
    path = Path(toolbox.call(ORDER, GENERAL)["data"]["path"])
    path.write_text("something else")
    replies = [toolbox.call(ORDER, GENERAL)["data"] for _ in range(2)]
    assert replies[0]["path"] == replies[1]["existing_path"] != str(path)
    assert (path.read_text(), len(files(tmp_path))) == ("something else", 2)


@pytest.fixture(params=["hard links", "no hard links"])
def file_system(request, monkeypatch):
    def refuse(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "no hard links":
        monkeypatch.setattr(Path, "hardlink_to", refuse)


def test_a_file_is_never_replaced(file_system, tmp_path):
    path = tmp_path / "order.md"
    assert (write_new(path, "first"), write_new(path, "second")) == (True, False)
    assert (path.read_text(), files(tmp_path)) == ("first", [path])


def test_a_second_run_says_where_the_order_is_and_how_to_issue_it_afresh(tmp_path):
    person = Person(True)
    first, second = (converse(tmp_path, person).ask("Lug 120 °C, ambient 25 °C") for _ in range(2))
    assert f"move or delete {first.orders[0]}" in second.answer
    assert (second.orders, len(person.shown)) == ([], 1)


def test_writers_at_once_make_one_order(file_system, toolbox, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: toolbox.call(ORDER, GENERAL), range(16)))
    assert (sum("path" in reply["data"] for reply in replies), len(files(tmp_path))) == (1, 1)


def test_an_interrupted_write_leaves_nothing(toolbox, tmp_path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        toolbox.call(ORDER, GENERAL)
    assert files(tmp_path) == []


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "orders").write_text("a file")
    outcome = converse(tmp_path).ask("Lug 53 °C, ambient 25 °C")
    assert "cannot be written" in outcome.answer
    assert outcome.orders == []


@pytest.fixture
def edit_tables(tmp_path, monkeypatch):
    def edit(old, new):
        path = tmp_path / "tables.toml"
        path.write_text((DATA / "tables.toml").read_text("utf-8").replace(old, new), "utf-8-sig")
        monkeypatch.setenv(VARIABLE, str(path))

    return edit


def test_a_utility_replaces_the_tables(tmp_path, edit_tables):
    edit_tables("min_rise_c = 40", "min_rise_c = 27.5")
    assert converse(tmp_path).ask("Lug 53 °C, ambient 25.5 °C").findings["defect_level"] == "serious"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("min_rise_c = 40", "min_rise_c = 10", "above that of the grade before"),
        ("min_rise_c = 40", "min_rise_c = nan", "min_rise_c"),
        ("min_surface_c", "min_surfce_c", "min_surfce_c"),
        ('"salt_fog", "copper', '"smog", "copper', "when"),
        ('code = "SGIET-100"', 'code = "SGIET-100"\nwhen = ["uhv"]', "no conditions"),
        ("[uhv]", "[uhv", "line"),
    ],
)
def test_faulty_tables_are_refused_with_the_cause(edit_tables, old, new, cause):
    edit_tables(old, new)
    with pytest.raises(InputError, match=cause):
        load_tables()


def test_both_languages_have_every_sentence_with_the_same_fields():
    wording = tomli.loads((DATA / "wording.toml").read_text("utf-8"))
    english, chinese = (
        {key: {field for _, field, _, _ in Formatter().parse(text) if field} for key, text in wording[code].items()}
        for code in ("en", "zh")
    )
    assert english == chinese
