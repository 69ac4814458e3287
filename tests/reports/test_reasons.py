import json
import pickle

import pytest

from fluidgraph_core import analyze, load_text
from fluidgraph_core.results import SupplyPaths
from fluidgraph_plugins.explanation import explain, result_from_json


def hill(elevation, diameter=500, valve="V J A 500 TCV 0"):
    """A reservoir at 100 m feeds A, at 0 m, through a valve, and A feeds the load B, which needs 30 m."""
    text = f"""
        [RESERVOIRS]\nR 100
        [JUNCTIONS]\nJ 0\nA 0\nB {elevation} 5
        [PIPES]\nIn R J 1 500 100\nP A B 100 {diameter} 100
        [VALVES]\n{valve}
        [OPTIONS]\nUnits LPS
    """
    return analyze(load_text(text, "inp", min_pressure="30 m"))


def test_a_climb_is_named_and_small_losses_are_not():
    reason = hill(62, valve="V J A 500 PRV 80").loads[0].reason
    assert "V is set to 784.53 kPa. The climb of 62 m from V takes 608.01 kPa. Losses take only " in reason
    assert "Largest losses" not in reason


def test_a_source_that_stands_too_low_is_named():
    assert "The fall of 14 m from R gives 137.29 kPa. Losses take only " in hill(86).loads[0].reason


def test_losses_come_first_where_they_take_more_than_the_climb():
    reason = hill(2, diameter=40, valve="V J A 500 PRV 80").loads[0].reason
    assert reason.index("Largest losses on the way: P (") < reason.index("The climb of 2 m")


def test_a_valve_that_throttles_says_why():
    assert (
        "to hold its setting)"
        in hill(0, valve="V J A 500 FCV 2\n[OPTIONS]\nDemand Model PDA\nRequired Pressure 30").loads[0].reason
    )
    assert "V (784.53 kPa, a pressure breaker)" in hill(0, valve="V J A 500 PBV 80").loads[0].reason


@pytest.mark.parametrize("kept", [lambda result: result, lambda result: pickle.loads(pickle.dumps(result))])
def test_us_units_give_feet(kept):
    said = " ".join(explain(kept(hill(62, valve="V J A 500 PRV 80")), "B").render(pressure_unit="psi").split())
    assert "The climb of 203.4 ft from V takes 88.18 psi." in said
    assert "kPa" not in said


def test_a_saved_reason_keeps_its_text_and_takes_other_units():
    result = hill(86)
    saved = json.loads(result.render("json"))
    assert result_from_json(saved).render(pressure_unit="bar") == result.render(pressure_unit="bar")
    del saved["demand_model"]  # as the first release wrote it
    saved["loads"][0]["reason"] = "Worded long ago."
    assert "Worded long ago." in result_from_json(saved).render()
    assert "gives 1.373 bar" in result_from_json(saved).render("csv", pressure_unit="bar")


def test_a_pump_of_constant_power_is_named_where_its_lift_is_absurd():
    text = "[RESERVOIRS]\nR 0\n[JUNCTIONS]\nA 0 0.01\n[PUMPS]\nBooster R A POWER 50\n[OPTIONS]\nUnits LPS"
    [row] = analyze(load_text(text, "inp", min_pressure="20 m")).loads
    assert (row.pressure, row.limited_by) == (None, ("Booster",))
    assert row.reason.startswith("The pressure is not known: Booster has a constant power")


def test_json_holds_plain_text():
    assert type(hill(86).to_dict()["loads"][0]["reason"]) is str


def test_a_stopped_source_has_no_supply_path():
    text = "[RESERVOIRS]\nA 50\nB 50\n[JUNCTIONS]\nL 0 1\n[PIPES]\nPA A L 10 100 100\nPB B L 10 100 100"
    result = analyze(load_text(text, "inp"), fail=["A"])
    paths = SupplyPaths(result.nodes, result.links)
    assert (paths.to("A"), [step.link.link_id for step in paths.to("L")]) == ([], ["PB"])
