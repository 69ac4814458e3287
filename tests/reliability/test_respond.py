"""What to do about a failure, against exhaustive search through `simulate`."""

import json
import random
from itertools import combinations

import pytest
from click.testing import CliRunner
from pytest import approx

from fluidgraph_core import InputError, load, load_text
from fluidgraph_plugins.cli.main import main
from fluidgraph_plugins.reliability import remedies, respond, sweep
from fluidgraph_plugins.reliability.response.search import Outcome, Search
from fluidgraph_plugins.simulation import simulate
from tests.support import EXAMPLES, NETWORKS, ROOT, needs_shared
from tests.tools.support import Model, data

TIE, HOUR = ROOT / "tests/simulation/cases/tie.inp", 3600
LOW_TANK = {"fail": ["Main"], "start": "2pm", "duration": "8h", "now": {"T": {"level": "1 m"}}}


def texts(plan):
    return {action.text for action in plan.actions}


def random_town(seed):
    """Three zones on their tanks, with a standby pump behind a shut valve, and ties that are shut once or twice."""
    dice = random.Random(seed)
    rows = {name: [] for name in ("JUNCTIONS", "RESERVOIRS", "TANKS", "PIPES", "PUMPS", "STATUS")}
    for zone in "ABC":
        rows["RESERVOIRS"].append(f"R{zone} 5")
        rows["TANKS"].append(f"T{zone} {dice.uniform(42, 48):.1f} 2 0.2 4 {dice.uniform(5, 9):.1f} 0")
        rows["JUNCTIONS"] += [f"{zone}{n} {dice.uniform(2, 14):.1f} {dice.uniform(1, 5):.1f} day" for n in range(3)]
        ways = [(f"{zone}0", f"{zone}1"), (f"{zone}1", f"{zone}2"), (f"{zone}1", f"T{zone}")]
        rows["PIPES"] += [f"{a}{b} {a} {b} {dice.randint(200, 600)} 150 120" for a, b in ways]
        rows["PUMPS"].append(f"duty{zone} R{zone} {zone}0 HEAD lift")
    rows["JUNCTIONS"] += ["S 3 0", "M 6 0"]
    rows["PUMPS"].append("spare RA S HEAD lift")
    rows["STATUS"].append("spare CLOSED")
    shut = [("S", "A0"), ("A2", "M"), ("M", "B2"), ("B0", "C2")]
    rows["PIPES"] += [
        f"tie{a}{b} {a} {b} {dice.randint(300, 1500)} {dice.choice([80, 150])} 120 0 CLOSED" for a, b in shut
    ]
    text = "".join(f"[{name}]\n" + "\n".join(lines) + "\n" for name, lines in rows.items())
    text += (
        "[CURVES]\nlift 16 46\n[PATTERNS]\nday 0.6 0.8 1.4 1.2\n[TIMES]\nPATTERN TIMESTEP 6:00\n[OPTIONS]\nUNITS LPS\n"
    )
    return load_text(text, "inp", min_pressure="20 m")


def exhaustive(network, actions, **outage):
    """The least loss of up to two actions that are each worth 1% and raise no doubt, with the loss of each plan."""
    plans = [(), *combinations(actions, 1), *combinations(actions, 2)]
    plans = [plan for plan in plans if len({action.split()[-1] for action in plan}) == len(plan)]
    runs = {plan: simulate(network, **outage, actions=plan, until=outage["start"] + 36 * HOUR) for plan in plans}
    loss = {plan: run.undelivered_volume for plan, run in runs.items()}
    known = {element for doubt in simulate(network).doubts for element in doubt.elements}

    def will_do(plan):
        is_sound = runs[plan].supported and all(set(doubt.elements) <= known for doubt in runs[plan].doubts)
        return is_sound and all(loss[rest] >= loss[plan] + loss[()] / 100 for rest in combinations(plan, len(plan) - 1))

    return min([loss[()], *(loss[plan] for plan in plans[1:] if will_do(plan))]), loss


def switching(network, failed):
    links = [link for link in network.links if f"link:{link.id}" not in failed]
    commanded = {control.link for control in network.controls}
    opening = [f"+30min open link:{link.id}" for link in links if not link.is_on or link.id in commanded]
    return opening + [f"+30min close link:{link.id}" for link in links if link.type != "pipe"]


def assert_best(network, failed, start):
    outage = {"fail": [f"link:{id}" for id in failed], "start": start, "duration": "12h"}
    least, loss = exhaustive(network, switching(network, outage["fail"]), **outage)
    result = respond(network, **outage, most=2, threads=1)
    best = next((plan for plan in result.plans if not plan.drawbacks), result.without)
    assert result.without.undelivered_volume == approx(loss[()], abs=1e-3)
    assert best.undelivered_volume == approx(least, abs=loss[()] / 100 + 1e-3)
    return result, loss


def test_the_tie_is_opened_before_the_tank_is_empty():
    result = respond(load(TIE, min_pressure="20 m"), **LOW_TANK).to_dict()
    (plan,), start = result["plans"], 14 * HOUR
    (action,) = plan["actions"]
    assert (action["text"], action["time"], plan["undelivered_volume"]) == ("+30min open Tie", start + 1800, 0)
    assert 5000 - 60 <= action["latest"] - start <= 5000
    assert (result["without"]["undelivered_volume"], result["exhaustive"]) == (approx(238, rel=1e-3), True)


def test_the_towns_standby_saves_most_and_simulate_agrees():
    town, outage = load(EXAMPLES / "town_plan.toml"), {"fail": ["Duty,Assist"], "start": "6am", "duration": "24h"}
    result = respond(town, **outage)
    plan = result.plans[0]
    assert texts(plan) == {"+30min open Standby"}
    assert plan.undelivered_volume < 0.1 * result.without.undelivered_volume
    run = simulate(town, **outage, actions=texts(plan))
    assert (run.undelivered_volume, run.first_harm) == (plan.undelivered_volume, plan.first_harm)
    for late, will_do in ((0, True), (60, False)):
        put_off = simulate(town, **outage, actions=[f"+{plan.actions[0].latest_after + late}s open Standby"])
        harmed = {load.load_id for load in put_off.loads if load.first_harm is not None}
        is_cheap = put_off.undelivered_volume <= plan.undelivered_volume + result.without.undelivered_volume / 100
        assert (is_cheap and harmed <= set(plan.harmed)) == will_do


def test_random_towns_match_exhaustive_search():
    together = 0
    for seed in range(6):
        result, loss = assert_best(random_town(seed), [("dutyA", "dutyB", "A0A1")[seed % 3]], seed * 4 * HOUR)
        assert result.exhaustive
        alone = min(each for plan, each in loss.items() if len(plan) == 1)
        together += len(result.plans[0].actions) == 2 and alone > 0.99 * loss[()]
    assert together >= 2


@pytest.mark.parametrize("failed", ["RisingMain", "HarbourMain", "Duty"])
def test_the_town_matches_exhaustive_search(failed):
    assert_best(load(EXAMPLES / "town.inp"), [failed], 7 * HOUR)


@needs_shared
def test_net3_matches_exhaustive_search():
    result, _loss = assert_best(load(NETWORKS / "net3.inp", min_pressure="25 m"), ["60", "20"], 17 * HOUR)
    assert result.without.undelivered_volume > 10


def test_a_search_that_cannot_try_all_finds_what_helps_only_together():
    def trial(choices):
        return [Outcome(False, 100 - 60 * ({3, 7} <= set(each)) - 30 * (150 in each)) for each in choices]

    search = Search(trial, range(200), 200).run(3)
    assert (search.best(), search.exhaustive) == ([(3, 7, 150), (3, 7), (150,)], False)
    assert len(search.tried) < 650


def test_a_plan_with_a_drawback_comes_last_and_says_so(tmp_path):
    (path := tmp_path / "high.inp").write_text(
        TIE.read_text()
        .replace("R2 43", "R2 43\nR3 120")
        .replace("Tie D C 100 200 120 0 CLOSED", "Tie D C 700 90 120 0 CLOSED\nHigh R3 C 100 200 120 0 CLOSED")
    )
    network = load(path, min_pressure="20 m", max_pressure="60 m")
    result = respond(network, fail=["Out"], duration="8h")
    assert [texts(plan) for plan in result.plans] == [{"+30min open Tie"}, {"+30min open High"}]
    assert [bool(plan.drawbacks) for plan in result.plans] == [False, True]
    assert "above their highest allowed pressure: C" in " ".join(result.render().split())


def test_only_what_is_allowed_is_done(tmp_path):
    town, outage = load(EXAMPLES / "town.inp"), {"fail": ["Duty", "Assist"], "start": "6am"}
    (path := tmp_path / "allowed.csv").write_text(
        "link,action,delay (min),low,high\nStandby,set,45,0.8,1.1\nDuty,open,,,\n"
    )
    result = respond(town, **outage, allowed=path)
    (action,) = result.plans[0].actions
    assert (action.text[:25], 0.8 <= float(action.text.split("=")[1]) <= 1.1) == ("+45min set Standby.speed=", True)
    assert simulate(town, **outage, duration="24h", actions=[action.text]).undelivered_volume == approx(
        result.plans[0].undelivered_volume
    )
    assert any("Duty is not used" in warning.message for warning in result.warnings)
    for row in (
        "Standby,set,,,",
        "P2,set,,1,2",
        "Standby,set,,2,1",
        "Standby,open,,1,2",
        "Standby,kick,,,",
        "X,open,,,",
    ):
        path.write_text(f"link,action,delay (min),low,high\n{row}\n")
        with pytest.raises(InputError) as error:
            respond(town, **outage, allowed=path)
        assert error.value.errors[0].line == 2


def test_nothing_that_bounds_the_shut_section_is_opened():
    network = load(TIE, min_pressure="20 m")
    result = respond(network, fail=["Out"], duration="4h", valves=[("Out", "T")])
    assert (result.plans, result.to_dict()["loads_inside"]) == ((), ["C"])
    assert (result.tried, result.exhaustive) == (0, True)
    assert result.render().splitlines()[1].startswith("To shut it off, close Out@T.")
    assert texts(respond(network, fail=["Out"], valves=[("Out", "T"), ("Out", "C")]).plans[0]) == {"+30min open Tie"}


def test_it_says_when_nothing_helps_or_is_needed():
    network = load(TIE, min_pressure="20 m")
    assert "No load is harmed if nobody acts." in respond(network, fail=["Main"], duration="1h").render()
    assert "No action helps." in " ".join(respond(network, fail=["Out", "Tie"]).render().split())
    with pytest.raises(InputError, match="nothing to respond to"):
        respond(network)


@pytest.mark.parametrize("suffix", ["txt", "md", "csv", "json", "html", "xlsx"])
def test_every_format(suffix, tmp_path):
    words = ["respond", str(EXAMPLES / "town_plan.toml"), "--burst", "P22", "--hole", "80 mm", "--shut-after", "2h"]
    words += ["--valves", str(EXAMPLES / "town_valves.csv"), "--fail", "Duty", "--most", "1"]
    done = CliRunner().invoke(main, [*words, "-o", str(path := tmp_path / f"out.{suffix}")])
    assert done.exit_code == 0, done.output
    assert suffix == "xlsx" or "Standby" in path.read_text("utf-8")


def test_the_tool_gives_times_as_text():
    reply = data(Model(TIE.parent).respond(path=str(TIE), min_pressure="20 m", **LOW_TANK))
    assert "15:23" in json.dumps(reply["plans"][0]["actions"][0])


def test_the_playbook_ranks_by_what_is_left():
    network = load(TIE, min_pressure="20 m")
    cases = sweep(network, respond=True, elements=["Out", "Feed", "Main"], start=0).to_dict()["cases"]
    left = {case["failed"][0]: case["undelivered_after_response"] for case in cases}
    assert left == approx({"Out": 18, "Feed": 3.6, "Main": 0}, abs=0.01)  # half an hour of each one's load
    assert [*left] == ["Out", "Feed", "Main"]
    assert {case["response"]["actions"][0]["text"] for case in cases} == {"+30min open Tie"}
    assert "Open Tie" in sweep(network, respond=True, start=0).render()
    with pytest.raises(InputError, match="no effect without --respond"):
        sweep(network, most=2)


def test_the_playbook_says_when_its_best_plan_has_a_drawback():
    town = load(EXAMPLES / "town.inp")
    (case,) = sweep(town, respond=True, fail=["Assist"], elements=["Duty"], start=6 * HOUR).cases
    assert [action.element for action in case.response.actions] == ["Standby"]
    assert "end of its curve" in case.response.drawbacks[0]


def test_harm_that_comes_later_has_remedies():
    (remedy,) = remedies(load(TIE, min_pressure="20 m"), "C", fail=["Main"])
    assert (remedy.kind, remedy.elements, remedy.actions) == ("open", ("Tie",), ("+30min open Tie",))
    words = [
        "explain",
        str(TIE),
        "C",
        "--fail",
        "Main",
        "--min-pressure",
        "20 m",
        "--at",
        "2pm",
        "--now",
        "T.level=1 m",
    ]
    assert "Open Tie by 15:23." in " ".join(CliRunner().invoke(main, words).stdout.split())


@needs_shared
def test_c_towns_standby_is_found_and_offered_as_a_remedy():
    network = load(NETWORKS / "ctown.inp", min_pressure="15 m")
    result = respond(network, fail=["PU8"], most=1, recovery=0)
    assert (texts(result.plans[0]), result.plans[0].first_harm) == ({"+30min open PU9"}, None)
    assert result.without.first_harm == approx(111 * 60, abs=60)
    assert remedies(network, result.without.harmed[0], fail=["PU8"])[0].elements == ("PU9",)


@needs_shared
def test_c_towns_tank_runs_out_from_its_present_level():
    network = load(NETWORKS / "ctown.inp", min_pressure="15 m")
    run = simulate(network, fail=["P148"], start="2pm", duration="2h", until="16:00", now={"T4": {"level": "0.6 m"}})
    assert run.first_dry == approx(33.8 * 60, abs=30)  # EPANET's
    assert sum(load.first_harm is not None for load in run.loads) == 58
