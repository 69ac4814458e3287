"""`Model` checks the size of every reply; these tests feed it what is large, and check what it says of the rest."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fluidgraph_core import InputError, RenderOptions, analyze, default_engine, load_text
from fluidgraph_plugins.tools.runtime.fitting import Page
from fluidgraph_plugins.tools.runtime.toolbox import Toolbox
from tests.support import NETWORKS, needs_shared
from tests.tools.support import EXAMPLE, Model, chain, checked, codes, data

LONG = chain(300, scenarios=40)


@pytest.fixture(scope="module")
def model():
    model = Model()
    data(model.parse_network(toml=LONG))
    return model


def pages(call, key, **arguments):
    offset = 0
    while offset is not None:
        page = data(call(offset=offset, **arguments))
        yield page[key]
        offset = page["left_out"][key]["next_offset"]


def shortened(reply):
    (note,) = (warning for warning in reply["warnings"] if warning["code"] == "reply_shortened")
    assert note["suggestion"]
    return note["context"]["left_out"]


def test_totals_and_the_worst_come_first(model):
    result = data(model.analyze_scenario())
    assert result["status_counts"] == {"LOW_PRESSURE": 1, "NORMAL": 299}
    assert result["loads"][0]["load_id"] == "L299"
    for table, total in (("loads", 300), ("nodes", 301), ("links", 300)):
        counts = result["left_out"][table]
        assert (counts["total"], counts["omitted"]) == (total, total - len(result[table]))
        assert table in counts["how"]


@pytest.mark.parametrize(
    ("tool", "arguments", "key", "id", "total"),
    [
        ("analyze_scenario", {"table": "loads"}, "loads", "load_id", 300),
        ("analyze_scenario", {"table": "links"}, "links", "link_id", 300),
        ("analyze_all_scenarios", {}, "results", "scenario_id", 40),
        ("compare_scenarios", {"before": "base", "after": "cut7"}, "loads", "load_id", 300),
        ("explain_load", {"load_id": "L299", "scenario_id": "base"}, "path", "link_id", 300),
        ("sweep_failures", {}, "cases", "failed", 301),
    ],
)
def test_paging_shows_every_row_once(model, tool, arguments, key, id, total):
    ids = [str(row[id]) for page in pages(getattr(model, tool), key, **arguments) for row in page]
    assert len(ids) == len(set(ids)) == total


def test_the_worst_scenario_comes_first(model):
    assert data(model.analyze_all_scenarios())["results"][0]["scenario_id"] == "cut0"


def test_a_report_counts_the_rows_left_out_and_can_be_had_whole(model):
    assert data(model.render_report(scenario_id="base"))["left_out"]["loads"]["omitted"] == 285
    whole = default_engine().render(analyze(load_text(LONG)), "markdown", RenderOptions())
    assert "".join(pages(model.render_report, "markdown", scenario_id="base", top=0)) == whole


@pytest.mark.parametrize("text", [LONG, "pipes = [{diameter = 1}] #" + "泵" * 20_000], ids=["lines", "one line"])
def test_a_file_is_read_in_pages(tmp_path, text):
    (tmp_path / "long.toml").write_text(text, encoding="utf-8")
    assert "".join(pages(Model(tmp_path).read_file, "content", path="long.toml")) == text


def test_many_errors_are_counted():
    text = re.sub(r"= (?=\d)", "= -", chain(300))
    with pytest.raises(InputError) as refused:
        load_text(text)
    reply = Model().parse_network(toml=text)
    assert len(reply["errors"]) > 10
    assert len(reply["errors"]) + shortened(reply)["errors"] == len(refused.value.errors)


def test_many_errors_can_be_paged():
    text, seen = re.sub(r"= (?=\d)", "= -", chain(30)), []
    with pytest.raises(InputError) as refused:
        load_text(text)
    while len(seen) < len(refused.value.errors):
        seen += Model().parse_network(toml=text, offset=len(seen))["errors"]
    assert [error["location"] for error in seen] == [error.location for error in refused.value.errors]
    assert not Model().parse_network(toml=text, offset=len(seen))["ok"]


def test_long_ids_are_cut_and_counted():
    model = Model()
    data(model.parse_network(toml=chain(12, "泵" * 5000, scenarios=3)))
    for reply in (
        model.parse_network(),
        model.analyze_scenario(scenario_id="cut1"),
        model.explain_load(load_id="泵" * 5000 + "2"),
        model.analyze_all_scenarios(),
        model.compare_scenarios(before="base", after="cut1"),
        model.sweep_failures(),
    ):
        assert reply["ok"]
        assert shortened(reply)
    assert data(model.render_report())["left_out"]["markdown"]["next_offset"]


def test_long_mistakes_are_not_echoed():
    model, long = Model(), "x" * 100_000
    assert codes(checked(model.toolbox.call(long))) == ["unknown_tool"]
    assert codes(model.parse_network(**{long: 1})) == ["invalid_arguments"]
    assert codes(model.analyze_scenario(toml=EXAMPLE, scenario_id=long)) == ["unknown_scenario"]
    assert not model.parse_network(toml=f"{long} = {long}")["ok"]


def test_what_no_cut_can_fit_is_an_error():
    reply = checked(Toolbox([], None).envelope("wide", dict.fromkeys(map(str, range(9000)), 0), []))
    assert codes(reply) == ["reply_too_large"]


_TEXTS = st.builds(str.__mul__, st.text(max_size=3), st.sampled_from([1, 100, 10_000]))


@settings(max_examples=40)
@given(row=st.dictionaries(st.sampled_from("abc"), _TEXTS), count=st.sampled_from([1, 7, 5000]), text=_TEXTS)
def test_any_page_fits_and_makes_headway(row, count, text):
    shown = data(checked(Toolbox([], None).envelope("any", {"rows": Page([row] * count), "text": Page(text)}, [])))
    for key, total in (("rows", count), ("text", len(text))):
        assert len(shown[key]) + shown.get("left_out", {}).get(key, {"omitted": 0})["omitted"] == total
        assert shown[key] or not total


@needs_shared
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("simulate_outage", {"fail": ["pL0"], "duration": "2 h"}),
        ("isolate_link", {"link": "pL0", "duration": "2 h"}),
        ("compare_scenarios", {"scenarios": ["base", "cut0", "cut1", "cut2"]}),
    ],
)
def test_a_study_of_many_loads_fits_and_counts_the_rest(name, arguments):
    assert "left_out" in json.dumps(data(getattr(Model(), name)(toml=chain(300, scenarios=3), **arguments)))


def test_a_what_if_that_changes_every_load():
    assert data(Model().analyze_scenario(toml=chain(600), demand_factor=2))["left_out"]["loads"]["shown"] > 10


@needs_shared
def test_the_largest_public_network():
    model = Model(NETWORKS)
    summary = data(model.parse_network(path="vitens_benchmark.inp", min_pressure="200 kPa"))
    assert summary["counts"]["links"] == summary["left_out"]["links"]["total"] == 26683
    links = summary["links"]
    for reply in (
        model.analyze_scenario(),
        model.render_report(),
        model.compare_scenarios(before="base", after="base", fail=[f"link:{links[0]}"]),
        model.sweep_failures(elements=[f"link:{link}" for link in links[:200]], at="0:00"),
        model.read_file(path="vitens_benchmark.inp"),
    ):
        assert data(reply)["left_out"]
    assert data(model.explain_load(load_id=summary["loads"][0]))["explanation"]
    assert data(model.analyze_all_scenarios())["results"][0]["left_out"]
