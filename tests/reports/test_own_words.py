"""Reports answer in the reader's units, and a page in the reader's words."""

import pytest

from fluidgraph_core import RenderOptions, analyze, load, load_data
from fluidgraph_core.messages import Template
from fluidgraph_core.units import kilopascals
from fluidgraph_plugins.reliability import reliability
from fluidgraph_plugins.renderers.html.wording import Wording
from fluidgraph_plugins.reporting import Column, Display, report_of
from tests.html.networks import consumer, pipe, pump
from tests.reports.support import run

MODEL = "[RESERVOIRS]\n60 200\n[JUNCTIONS]\n10 0 10\n[PIPES]\n60 60 10 1000 300 100\n[OPTIONS]\n"


@pytest.fixture
def model(tmp_path):
    def analysed(options="", mark=None):
        (file := tmp_path / "model.inp").write_text(MODEL + options)
        return analyze(load(file, min_pressure=mark))

    return analysed


@pytest.mark.parametrize(
    ("options", "mark", "units"),
    [
        ("", None, {"psi", "gpm"}),
        ("UNITS GPM", "20 psi", {"psi", "gpm"}),
        ("UNITS GPM", "1.4bar", {"bar", "gpm"}),
        ("UNITS LPS", None, {"m", "L/s"}),
        ("UNITS CMH\nPRESSURE KPA", None, {"kPa", "m³/h"}),
        ("UNITS LPS", "1.4e2 kPa", {"kPa", "L/s"}),
        ("UNITS LPS", "140000 Pa", {"m", "L/s"}),
    ],
)
def test_text_takes_the_unit_of_the_mark_or_else_of_the_file(model, options, mark, units):
    lines = model(options, mark).render("text").splitlines()
    assert set(lines[lines.index("Loads") + 2].split()) == units


def test_other_formats_and_a_stated_unit_ignore_the_input(model):
    result = model(mark="20 psi")
    assert "Pass mark: 137.9 kPa" in result.render("markdown") and "pressure (kPa)" in result.render("csv")
    assert "Pass mark: 1.379 bar" in result.render("text", pressure_unit="bar")


def test_a_page_has_words_for_codes_prefixes_flags_and_noise(model):
    wording = Wording.around(report_of(model(), RenderOptions()), switchable=False)
    said = Template("{} is LOW_PRESSURE at {}; see --min-pressure (2.2e-15).").format("link:60", kilopascals(2e-12))
    assert wording.restate(said) == "link 60 is Low pressure at 0 kPa; see the option “Minimum pressure” (<0.000001)."
    assert wording.cell(Column("chance", "", "number"), 1.25e-5) == "0.0000125"


def test_an_id_that_looks_like_a_code_stays_as_it_is():
    ids = ["NORMAL", "base", "1e-05", "--at"]
    tables = {"nodes": [pump("P"), *map(consumer, ids)], "pipes": [pipe(f"To{n}", "P", id) for n, id in enumerate(ids)]}
    wording = Wording.around(report_of(analyze(load_data(tables)), RenderOptions()))
    assert [*map(wording.restate, ids)] == ids and wording.restate(", ".join(ids)) == ", ".join(ids)


def test_a_crews_time_is_on_the_clock_and_the_calendar():
    assert Display.of(RenderOptions()).dated(22 * 3600) == "day 1, 22:00"
    assert Display.of(RenderOptions(), clock_start=6 * 3600).dated(22 * 3600) == "day 2, 4:00am"


def test_all_the_least_available_loads_are_named():
    rates = {"failure_rate": "1 /year", "repair_time": "8 h"}
    pipes = [pipe("A", "P", "L1") | rates, pipe("B", "P", "L2") | rates]
    result = reliability(load_data({"nodes": [pump("P"), consumer("L1"), consumer("L2")], "pipes": pipes}))
    assert "The least available are L1, L2, each out" in report_of(result, RenderOptions()).conclusion


def test_warnings_on_standard_error_have_the_units_of_the_report(tmp_path):
    (file := tmp_path / "high.inp").write_text(MODEL.replace("10 0 10", "10 300 10"))
    for form, unit in (("text", "psi"), ("html", "psi"), ("json", "kPa")):
        assert f" {unit}." in run("analyze", file, "--format", form).stderr


def test_a_changed_value_is_stated_with_its_unit(tmp_path):
    valved = MODEL.replace("[PIPES]", "11 0 10\n[VALVES]\nV 10 11 12 PRV 50\n[PIPES]")
    (file := tmp_path / "valved.inp").write_text(valved)
    done = run("analyze", file, "--set", "V.setting=30 psi", "--set", "link:60.failure_rate=0.2 /year")
    said = " ".join(done.stdout.split())
    assert "setting of V = 30 psi" in said
    assert "failure_rate of link:60 = 0.2 /year" in said
    done = run("simulate", file, "--fail", "link:60", "--from", "day 1 0:00", "--now", "V.setting=40 psi")
    assert "setting of V = 40 psi" in " ".join(done.stdout.split())
