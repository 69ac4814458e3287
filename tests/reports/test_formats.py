import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from fluidgraph_core import InputError, RenderOptions, analyze, default_engine
from fluidgraph_plugins.explanation import compare, explain, result_from_json
from fluidgraph_plugins.reporting.terminal import wrap
from tests.reports.support import EXAMPLE, example, run, star

AWKWARD = [
    *("=1+1", "+x", "-x", "@SUM(A1)", "a|b", "*b*", "_i_", "`c`", "~~s~~", "a\\", "&amp;", "1. x", "$x$"),
    *("<b>x</b>", "[l](u)", "![i](u)", "[red]r[/red]", 'q"q,', "冷却塔" * 20, "w" * 120),
]


def results_of(network, load_id):
    base, failed = analyze(network), analyze(network, fail=[f"to {load_id}"])
    comparison = compare(base, failed)
    return [base, failed, [base, failed], explain(base, load_id), explain(failed, load_id), comparison]


def rows_of(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def test_json_is_the_result_in_si_whatever_the_display_units():
    shown = run("analyze", EXAMPLE, "--all", "--format", "json", "--pressure-unit", "psi", "--top", "1").stdout
    assert json.loads(shown) == [example("normal").to_dict(), example("v1_failure").to_dict()]


def test_text_leads_with_the_conclusion_and_the_worst_load():
    lines = example(fail=["V2"]).render().splitlines()
    assert lines[1] == "1 of 2 loads is not served. Cut off: L2."
    first, second = (re.split(r"  +", line) for line in lines if re.match(r"L\d", line))
    assert first == ["L2", "UNREACHABLE", "no value (null)", "300.00", "no value (null)", "1.50"]
    assert second[:3] == ["L1", "NORMAL", "363.60"]


def test_text_says_how_to_see_the_rest():
    result = analyze(star([f"n{n}" for n in range(40)]))
    assert "25 more are not shown. --top 0 shows all." in result.render()
    assert result.render(top=0).count("NORMAL") == 40


@pytest.mark.parametrize("columns", [40, 80])
@pytest.mark.parametrize("id", AWKWARD[-3:])
def test_text_fits(id, columns):
    for result in results_of(star([id, "b"], name=id), id):
        text = default_engine().render(result, "text", RenderOptions(width=columns))
        assert max(map(cell_len, text.splitlines())) <= columns


@given(st.text("ab 1kPm冷却，。（）", max_size=60), st.integers(2, 30))
def test_wrapping_loses_nothing(text, columns):
    lines = wrap(text, columns)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(cell_len, lines)) <= columns


@pytest.mark.parametrize("unit", ["m³", "m³/h", "ft/s", "gal"])
def test_a_number_keeps_its_unit_on_its_line(unit):
    assert wrap(f"Undelivered: 105.7 {unit}.", 20) == ["Undelivered:", f"105.7 {unit}."]


@pytest.mark.parametrize("format", ["text", "markdown", "csv"])
def test_control_characters_are_spelled_out(format):
    saved = example("v1_failure").render("json").replace("L1", r"L\u001b[2J\n\u009b\u202e")
    shown = result_from_json(saved).render(format)
    assert "x1b" in shown
    assert not re.search("[\x1b\x9b\u202e]", shown)


def test_markdown_has_its_seven_sections():
    text = example("v1_failure").render("markdown")
    assert re.findall("^## (.*)", text, re.MULTILINE) == [
        *("Scenario", "Network state", "Flow paths", "Loads", "Pipes", "Reliability conclusion", "Warnings")
    ]
    assert "| L2 | P1 → MainPipe → V2 → PipeB → L2 |" in text


@pytest.mark.parametrize("id", AWKWARD)
def test_ids_stay_text_in_markdown(id):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for result, plain in zip(results_of(star([id], name=id), id), results_of(star(["x"]), "x"), strict=True):
        tokens, expected = (parser.parse(default_engine().render(r, "markdown")) for r in (result, plain))
        assert [t.type for t in tokens] == [t.type for t in expected]
        inline = [child for token in tokens for child in token.children or ()]
        assert [child.type for child in inline if child.type != "text"] == ["strong_open", "strong_close"]
        assert any(id in child.content for child in inline)


def test_csv_has_empty_nulls_and_real_negative_numbers():
    lost, kept = rows_of(compare(example("v1_failure"), example()).render("csv"))
    assert (lost["pressure_before (kPa)"], lost["pressure_after (kPa)"]) == ("", "350.4")
    assert (kept["pressure_delta (kPa)"], kept["flow_delta (L/s)"]) == ("-16", "0")


def test_csv_holds_no_formula():
    ids = [row["load_id"] for row in rows_of(analyze(star(AWKWARD)).render("csv"))]
    assert ids == ["'=1+1", "'+x", "'-x", "'@SUM(A1)", *AWKWARD[4:]]


def test_csv_serves_any_table_of_any_scenario():
    rows = rows_of(run("analyze", EXAMPLE, "--all", "--format", "csv", "--table", "links").stdout)
    assert [rows[0][key] for key in ("scenario_id", "link_id", "state", "flow (L/s)")] == [
        *("v1_failure", "V1", "failed", "")
    ]
    assert len(rows) == 10
    with pytest.raises(InputError, match="loads, links, nodes"):
        example().render("csv", table="pumps")


@pytest.mark.parametrize(
    ("option", "unit", "heading", "value"),
    [
        ("pressure_unit", "bar", "pressure (bar)", 3.504),
        ("pressure_unit", "PSI", "pressure (psi)", 50.8212),
        ("pressure_unit", "m", "pressure (mH2O)", 35.7309),
        ("flow_unit", "m³/h", "flow (m³/h)", 7.2),
        ("flow_unit", "gpm", "flow (gpm)", 31.7006),
    ],
)
def test_display_units(option, unit, heading, value):
    assert float(rows_of(example().render("csv", **{option: unit}))[0][heading]) == pytest.approx(value, abs=1e-4)


def test_head_follows_the_fluid():
    row = rows_of(analyze(star(["a"], fluid={"density": 800.0})).render("csv", pressure_unit="m"))[0]
    assert float(row["pressure (m)"]) == pytest.approx(399e3 / 800 / 9.80665)


def test_reasons_take_the_display_units_but_ids_do_not():
    row = rows_of(analyze(star(["600 kPa line"], min_pressure=500e3)).render("csv", pressure_unit="bar"))[0]
    assert row["reason"] == (
        "Pressure 3.99 bar is 1.01 bar below the minimum of 5 bar."
        " S gives 4 bar. Largest losses on the way: to 600 kPa line (0.01 bar)."
    )


def test_a_tiny_value_does_not_read_as_zero():
    assert " 0.001 " in analyze(star(["a"], resistance=1e6)).render("markdown")


def test_a_notebook_shows_a_table_of_text():
    shown = analyze(star(["<b>x</b>"]), fail=["S"])._repr_html_()
    assert "<b>" not in shown
    assert re.search(r"<td[^>]*>&lt;b&gt;x&lt;/b&gt;</td>.*no value \(null\)", shown)


def test_pandas_takes_the_columns():
    pandas = pytest.importorskip("pandas")
    result = example("v1_failure")
    loads = pandas.DataFrame(result.to_columns()).set_index("load_id")
    assert (loads.pressure.isna().tolist(), loads.pressure["L2"]) == ([True, False], 371650)
    assert len(pandas.DataFrame(result.to_columns("links"))) == 5
    assert pandas.DataFrame(compare(example(), result).to_columns()).pressure_delta.max() == 16000


def test_text_gives_a_shared_reason_once():
    text = analyze(star(["a", "b", "c"]), fail=["S"]).render()
    assert text.count("S has failed") == 1
    assert "The 3 above: Cut off" in text
