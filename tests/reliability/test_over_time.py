import json
import re
import shlex
from itertools import count

import pytest
from pytest import approx

from fluidgraph_core import (
    Engine,
    InputError,
    Problem,
    Scenario,
    analyze,
    default_engine,
    hookimpl,
    load,
    topology_checker,
)
from fluidgraph_core.results import DOUBTS
from fluidgraph_plugins.cli import jobs
from fluidgraph_plugins.outages import FIGURES
from fluidgraph_plugins.reliability import reliability, sweep, sweep_segments
from fluidgraph_plugins.reliability.running import batches, failure_study
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.reliability.support import junction, load_node, network_of, pipe, pump, valve
from tests.simulation.support import CASES, HOUR, TOWER, case, command, random_town, tower
from tests.support import EXAMPLES, NETWORKS, needs_shared

MARK = ("--min-pressure", "20 m")


def by_id(result):
    return {" + ".join(case.failed).removeprefix("link:").removeprefix("node:"): case for case in result.cases}


def test_a_pump_that_is_off_at_first_is_failed_and_hurts_later():
    result = sweep(tower(), list_loads=True, start=0, recovery=0)
    cases = by_id(result)
    assert [cases[id].first_harm for id in ("P3", "U", "R", "P2")] == approx([0, 30_000, 30_000, 30_000], abs=1)
    assert (cases["U"].undelivered_volume, cases["U"].load_hours) == approx((564, 56_400 / HOUR), abs=0.02)
    assert (cases["U"].loads.unreachable, cases["U"].tanks_emptied) == (("C",), 1)
    assert re.search(r"\nU,C,unreachable,8\.33\d*,15\.66", result.render("csv", table="affected"))
    volumes = result.to_columns()["undelivered_volume"]
    assert volumes == sorted(volumes, reverse=True)
    data = result.to_dict()
    assert (data["schema_version"], data["start"], data["duration"]) == (3, 0, 24 * HOUR)
    assert set(FIGURES.names) - set(DOUBTS) < data["cases"][0].keys()


def test_a_tank_that_lasts_is_no_harm_over_time_but_is_at_an_instant():
    arguments = ["sweep", TOWER, *MARK, "--elements", "U", "--strict"]
    assert [
        command(*arguments, "--from", "0:00", *hours).exit_code for hours in (["--for", "8h"], ["--for", "9h"])
    ] == [0, 3]
    screening = command(*arguments, "--at", "4:00", "--format", "csv")
    assert (screening.exit_code, "one_instant" in screening.stderr) == (3, True)
    assert [
        reliability(tower(), order=1, elements=["U"], start=0, duration=d).loads[0].n_plus_1 for d in ("8h", "9h")
    ] == [
        True,
        False,
    ]


def test_an_instant_and_an_outage_cannot_both_be_asked_for():
    with pytest.raises(InputError, match="not of both"):
        sweep(tower(at="1:00"), duration="2h")


@pytest.mark.parametrize("seed", range(5))
def test_each_case_equals_the_simulation_of_that_failure(seed):
    network, start = random_town(seed), seed * 5 * HOUR
    result = sweep(network, list_loads=True, start=start, duration="20h")
    assert sum(not each.supported for each in result.cases) <= 1
    assert any(each.first_harm for each in result.cases)
    for each in result.cases:
        run = simulate(network, fail=each.failed, start=start, duration="20h")
        harmed = {load.load_id for load in run.loads if load.first_harm is not None}
        listed = {id for kind in batches.HARMS for id in getattr(each.loads, kind)}
        assert (each.supported, each.first_harm, listed) == (run.supported, run.first_harm, harmed)
        assert each.loads_harmed == len(listed)
        if not result.already_failing:
            volume = sum(load.undelivered_volume for load in run.loads)
            assert (each.undelivered_volume or 0) == approx(volume, rel=1e-3, abs=0.01)


@pytest.mark.parametrize("study", [sweep, reliability])
def test_threads_and_checkpoints_change_no_byte(study, tmp_path, monkeypatch):
    network = random_town(1)
    monkeypatch.setattr(failure_study, "_BATCH_RUNS", 1000)
    expected = study(network, order=2, threads=1).render("json")
    for _ in range(2):
        assert study(network, order=2, threads=3, checkpoint=tmp_path / "run").render("json") == expected
    with pytest.raises(InputError, match="checkpoint_mismatch"):
        study(network, order=2, start="1:00", checkpoint=tmp_path / "run")


def test_the_report_gives_the_command_that_explains_its_worst_case():
    report = command("sweep", TOWER, *MARK, "--elements", "U", "--from", "0:00", "--set", "C.demand=20 L/s").stdout
    assert "from 0:00 alone" in " ".join(report.split())
    (line,) = (line for line in report.splitlines() if "fluidgraph analyze" in line)
    seen = json.loads(command(*shlex.split(line)[1:], "--format", "json").stdout)
    assert (seen["time"], seen["loads"][0]["status"]) == (approx(15_000, abs=1), "UNREACHABLE")


def test_a_tool_that_is_asked_for_an_outage_leaves_the_instant_of_an_earlier_call():
    toolbox = Workspace(default_engine(), [CASES]).toolbox()
    screening = toolbox.call("sweep_failures", {"path": str(TOWER), "min_pressure": "20 m", "at": "1:00"})["data"]
    assert (screening["time"], "cannot show harm that comes later" in screening["caveats"]) == (HOUR, True)
    data = toolbox.call("sweep_failures", {"start": "0:00", "duration": "9 h", "elements": ["U"]})["data"]
    assert data["cases"][0]["first_harm"] == approx(30_000, abs=1)


def test_a_segment_is_out_over_time():
    result = sweep_segments(tower(), valves=[("P2", "T")], start=0, duration="8h")
    assert [(each.links, each.harmful) for each in result.cases] == [(("P3",), True), (("P2", "U"), False)]
    assert sweep_segments(tower(), valves=[("P2", "T")], start=0).cases[1].first_harm == approx(30_000, abs=1)


@pytest.mark.parametrize(("repair", "low", "high"), [(8, 0, 0), (12, 13_200, 13_200), (48, 56_400, 56_400 + 24 * HOUR)])
def test_a_state_counts_for_the_seconds_of_its_repair_in_which_the_load_is_out(repair, low, high):
    rates = Scenario(id="rates", set={"U": {"failure_rate": 1e-7, "repair_time": repair * HOUR}})
    result = reliability(tower(), rates, order=1, start=0)
    failures_a_second = 1e-7 / (1 + 1e-7 * repair * HOUR)
    for outage in (result.loads[0].outage, result.any_load):
        bounds = outage.unavailability
        assert (bounds.low, bounds.high) == approx(
            (low * failures_a_second, high * failures_a_second), rel=1e-3, abs=1e-12
        )
        birnbaum = {each.element: each.birnbaum for each in outage.importance}
        assert birnbaum.get("U", 0) == approx(low / (repair * HOUR), rel=1e-3)


def test_a_fault_of_the_model_leads_the_conclusion_and_leaves_no_verdict():
    result = reliability(case("zone_runs_dry", min_pressure="20 m"), order=1, elements=["P1"])
    assert result.render().splitlines()[1].startswith("The model has a fault")
    assert (result.to_dict()["unjudged"], result.loads[0].n_plus_1, result.passes) == (["C"], None, False)


def test_a_step_with_no_solution_ends_the_run_and_is_never_harmless():
    short_circuit = valve("Tie", "P", "Q", 0, state="closed")
    network = network_of(
        [pump("P"), pump("Q", 300e3), load_node("L"), load_node("M")],
        [pipe("A", "P", "L"), pipe("B", "P", "M"), pipe("C", "Q", "M")],
        [short_circuit],
        controls=[{"link": "Tie", "state": "open", "time": "3 h"}],
    )
    result = sweep(network, elements=["A", "C"])
    found, nothing = result.cases
    assert (found.supported, found.unreachable, found.solved_for) == (False, 1, 3 * HOUR)
    assert (nothing.supported, nothing.unreachable, nothing.undelivered_volume) == (False, None, None)
    assert (result.warnings[0].code, result.passes) == ("base_unsolved", False)
    assert "not solved" in sweep(network, start="5:00").render().lower()
    run = simulate(network, fail=["A"])
    assert (run.supported, [each.status for each in run.loads]) == (False, ["UNREACHABLE", "UNSUPPORTED"])
    assert re.search(r"ends early.*3:00", run.render().split("\n\n")[0], re.DOTALL)
    assert not analyze(network, fail=["C"], look_ahead=True).outlook.supported


def test_loads_without_a_pass_mark_are_never_called_unharmed():
    outcome = command("sweep", TOWER, "--elements", "U", "--for", "1h", "--strict")
    assert (outcome.exit_code, "Pressure was not judged" in " ".join(outcome.stdout.split())) == (3, True)


def test_a_plugins_warning_on_a_case_is_shown_with_that_case(tmp_path):
    @topology_checker("lone_feed")
    def lone_feed(situation):
        if situation.failed:
            yield Problem("Only the tank is left.")

    class Plugin:
        @hookimpl
        def fluidgraph_topology_checkers(self):
            return [lone_feed]

    for _ in range(2):  # the second time from the checkpoint
        (warning,) = sweep(tower(), engine=Engine([Plugin()]), elements=["U"], checkpoint=tmp_path / "run").warnings
        assert (warning.code, warning.message) == ("lone_feed", "With U failed: Only the tank is left.")


def test_with_no_loads_there_is_no_verdict():
    result = sweep_segments(network_of([pump("P"), junction("J")], [pipe("Main", "P", "J")]))
    assert (result.concurrently_maintainable, result.passes) == (None, False)


def test_a_load_that_is_low_already_can_be_worsened():
    network = network_of([pump("P"), load_node("L", 0.01, 380e3)], [pipe("A", "P", "L"), pipe("B", "P", "L", 3e9)])
    cases = by_id(sweep(network, list_loads=True))
    assert (cases["A"].worsened, cases["A"].loads.worsened, cases["A"].harmful) == (1, ("L",), True)
    assert (cases["B"].worsened, cases["B"].harmful) == (0, False)


def test_where_nothing_varies_volumes_are_flow_times_time():
    result = sweep(load(EXAMPLES / "example.toml"), duration="2h")
    worst = result.cases[0]
    assert (worst.undelivered_flow, worst.undelivered_volume, worst.load_hours) == approx((0.0035, 25.2, 4))
    assert (result.to_dict()["schema_version"], sweep(load(EXAMPLES / "example.toml")).cases[0].undelivered_volume) == (
        1,
        None,
    )


def test_long_work_says_how_long_and_names_the_screening(monkeypatch):
    seconds = count(step=30)
    monkeypatch.setattr(jobs, "monotonic", lambda: next(seconds))
    outcome = command("sweep", TOWER, "--order", 4, "--for", "1h")
    assert "15 of 30 cases are done; about 45 s to go. One start is quicker, as with --from peak" in outcome.stderr


@needs_shared
def test_the_trunk_mains_of_ctown_hurt_within_a_day():
    mains = ["P17", "P18", "P99", "P22"]
    cases = by_id(sweep(load(NETWORKS / "ctown.inp", min_pressure="20 m"), elements=mains, start=0))
    assert all(
        cases[id].supported and cases[id].loads_harmed > 250 and cases[id].tanks_emptied == 7 for id in mains[:3]
    )
    assert (next(iter(cases)), cases["P22"].unreachable) == ("P22", 329)


@needs_shared
def test_micropolis_needs_its_tank():
    (loss,) = sweep(load(NETWORKS / "micropolis.inp", min_pressure="14 m"), elements=["Tank"]).cases
    assert loss.unreachable == 685


@needs_shared
def test_demand_affected_is_not_water_lost():
    (loss,) = sweep(load(NETWORKS / "net3.inp", min_pressure="20 m", at=0), elements=["link:231"]).cases
    assert (loss.affected_flow, loss.undelivered_flow) == (approx(0.28, abs=0.01), approx(0.0016, abs=0.0003))
