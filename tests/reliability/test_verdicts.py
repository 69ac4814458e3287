"""What `--strict` and a conclusion say where a model is flawed, and of results that were saved."""

import pytest
from attrs import evolve

from fluidgraph_core import default_engine, load_text
from fluidgraph_plugins.reliability import compare_options, fire_flow, isolate, sweep
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.simulation.support import TOWER, case, command, tower

MARK = ("--min-pressure", "20 m")


def twin_mains(hill, more=""):
    """Either main serves C. H stands at `hill`, under a head of 45 m."""
    text = f"""[JUNCTIONS]\nC 10 5 D\nH {hill} 1\n[RESERVOIRS]\nR 45\n[PATTERNS]\nD 1 2\n[OPTIONS]\nUNITS LPS
        [PIPES]\nP1 R C 100 200 120\nP2 R C 100 200 120\nP3 C H 100 100 120\n{more}"""
    return load_text(text, "inp", min_pressure="20 m")


def unsteady():
    return twin_mains(0, "[CONTROLS]\nLINK P3 CLOSED IF NODE H ABOVE 1\nLINK P3 OPEN IF NODE H BELOW 1")


def words(result):
    return " ".join(result.render().split())


@pytest.mark.parametrize("hill", [26, 50], ids=["a little low", "below zero"])
def test_over_time_a_verdict_depends_on_harm_alone(hill):
    network = twin_mains(hill)
    assert (sweep(network, elements=["P1"]).passes, simulate(network, fail=["P1"]).passes) == (True, True)
    assert (sweep(network).passes, simulate(network).passes) == (False, False)


def test_a_run_with_no_solved_step_has_a_page_and_no_totals():
    run = simulate(unsteady())
    assert "The run ends early" in run.render("html")
    assert {run.undelivered_volume, run.loads[0].hours_out, run.loads[0].undelivered_volume} == {None}
    assert compare_options(sweep, unsteady(), ["base", "base"]).to_dict()["options"][0].keys() == {"name", "unsolved"}


def test_a_run_ends_at_24_hours_by_default():
    assert [simulate(twin_mains(0), fail=["P1"], start=start).until / 3600 for start in ("6:00", "30:00")] == [24, 54]


def test_reports_say_when_the_time_after_the_repair_is_not_followed():
    assert "--recovery 0 does not follow" in words(sweep(tower(), duration="2 h", recovery=0))
    assert "The run ends with the outage" in words(simulate(tower(), fail=["U"], until="2:00"))
    assert "The run ends with the outage" not in words(simulate(tower(), fail=["U"], duration="2 h"))


def test_reports_say_when_the_file_states_no_times():
    read = twin_mains(0)
    converted = evolve(read, times=evolve(read.times, duration=None))
    assert ["convert it again" in words(sweep(network)) for network in (converted, read, tower())] == [
        True,
        False,
        False,
    ]


def test_a_flow_that_cannot_be_drawn_shows_no_pressure():
    result = fire_flow(twin_mains(0), ["H"], residual="14 m", flow="150 L/s")
    assert (result.hydrants[0].residual_pressure < 0, result.hydrants[0].passes) == (True, False)
    assert "cannot be drawn" in words(result)
    assert ",,no," in result.render("csv")


@pytest.mark.parametrize(("mark", "status"), [(MARK, 0), ((), 3)])
def test_saved_studies_keep_their_verdict(tmp_path, mark, status):
    saved = tmp_path / "sweep.json"
    made = command("sweep", TOWER, *mark, "--elements", "U", "--for", "2h", "--strict", "-o", saved)
    compared = command("compare", saved, saved, "--strict")
    assert (made.exit_code, compared.exit_code, "Not every load" in compared.stdout) == (status, status, not mark)
    assert command("compare", saved, saved, "--data", "rates.csv").exit_code == 2


@pytest.mark.parametrize(
    "making", [["simulate"], ["isolate", "P2"], ["reliability"], ["sweep"], ["compare", "--fail", "U"]], ids=str
)
def test_a_result_of_another_kind_is_not_called_damaged_or_too_new(tmp_path, making):
    saved = tmp_path / "result.json"
    command(making[0], TOWER, *making[1:], "-o", saved)
    for using in (["analyze"], ["explain", "C"], *[["compare", saved]] * (making[0] == "compare")):
        outcome = command(using[0], saved, *using[1:])
        assert (outcome.exit_code, "of an analysis" in outcome.stderr) == (1, True)


def test_a_shutdown_sheet_counts_from_the_shutdown():
    sheet = isolate(twin_mains(26), "P3", start="48:00", duration="2 h")
    [low] = sheet.harmed_outside
    assert (low.first_out, low.hours_out, sheet.loads[1].hours_out) == (48 * 3600, 26, 74)
    assert isolate(case("zone_runs_dry"), "P1", start="9:00").tanks[0].empty_at == 9 * 3600


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("sweep_failures", {}), ("sweep_segments", {}), ("fire_flow", {"residual": "14 m", "flow": "1000 L/s"})],
)
def test_a_tools_verdict_is_that_of_all_its_rows(tool, arguments):
    toolbox = Workspace(default_engine(), [TOWER.parent]).toolbox()
    reply = toolbox.call(tool, {"path": str(TOWER), "min_pressure": "20 m", **arguments})
    assert reply["data"]["passes"] is False
