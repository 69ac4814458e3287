"""Files that were once written wrongly, opened in EPANET and in WNTR, which are stricter than our reader."""

import shutil
from pathlib import Path

import pytest
from pytest import approx

from fluidgraph_core import Scenario, analyze, load
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.simulation import simulate
from fluidgraph_plugins.writers import save
from tests.readers.support import errors_of, written
from tests.writers.test_epanet import assert_round_trip, heads_by_hour, inp_of

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def case(tmp_path):
    return lambda name: Path(shutil.copy(CASES / name, tmp_path))


def in_wntr(path):
    from wntr.network import WaterNetworkModel

    return WaterNetworkModel(str(path))


def test_a_round_setting_stays_round_and_a_dropped_control_is_named(case):
    conversion = convert(path := case("prv_us.inp"), Scenario(id="s", set={"V": {"setting": "40 psi"}}))
    save(conversion, out := path.with_name("out.inp"))
    assert "[STATUS] V 40 [CONTROLS] [TIMES]" in " ".join(out.read_text().split())
    assert (heads_by_hour(out)["A2", 23 * 3600] - 100) * 0.4333 == approx(40)
    assert in_wntr(out).num_controls == 0
    assert [(w.code, "a control on V" in w.message) for w in conversion.warnings] == [("dropped_control", True)]


@pytest.mark.parametrize(("name", "codes"), [("backflow_no.inp", []), ("backflow_default.inp", ["emitter_backflow"])])
def test_backflow_comes_back_through_toml_and_its_default_is_warned_of(case, tmp_path, name, codes):
    assert_round_trip(case(name), tmp_path)
    warnings = simulate(load(CASES / name, min_pressure="1 m")).warnings
    assert [warning.code for warning in warnings] == [*codes, "negative_pressure"]  # J4 lies above the tank


@pytest.mark.parametrize(("noon", "half_past"), [("PM", 45000), ("AM", 1800)])
def test_times_of_day_are_read_alike_by_wntr(tmp_path, noon, half_past):
    text = (CASES / "noon.inp").read_text().replace("12:30 PM", f"12:30 {noon}").replace("12:00 PM", f"12:00 {noon}")
    model = in_wntr(assert_round_trip(written(tmp_path, text, "noon.inp"), tmp_path))
    assert model.options.time.start_clocktime == half_past - 1800
    assert [model.get_control(f"control {k}").condition._threshold for k in (1, 2)] == [half_past, 79200]
    assert model.get_control("a").condition._condition_1._threshold == half_past


def test_a_status_is_written_after_the_link_that_it_names(case):
    out = inp_of(case("status_first.inp"), fail=["U"])
    assert heads_by_hour(out, 0)["J0", 0] == approx(35, abs=1e-3)
    assert in_wntr(out).get_link("U").initial_status.name == "Closed"


@pytest.mark.parametrize(("name", "named"), [("leak22.toml", "leakage: P0, P1"), ("pcv22.toml", "pcv: V")])
def test_what_epanet_2_2_lacks_is_refused(case, name, named):
    [error] = errors_of(inp_of, case(name))
    assert (error.code, named in error.message) == ("inexpressible", True)


def test_a_power_in_kilowatts_is_warned_of(tmp_path):
    save(conversion := convert(CASES / "power.toml"), tmp_path / "out.inp")
    assert [warning.code for warning in conversion.warnings] == ["epanet_power"]


@pytest.mark.parametrize("emitter", ["170 gpm/psi^0.5", "170 gpm/√psi", "2450.77 L/min/bar^0.5"])
def test_an_emitter_takes_its_unit(emitter):
    result = analyze(load(CASES / "hydrant_emitter.inp"), Scenario(id="s", set={"H": {"emitter": emitter}}))
    assert result.nodes[1].outflow * 15850.32 == approx(838.8, rel=2e-4)


@pytest.mark.parametrize("emitter", ["170 gpm/psi", "170 gpm/psi^0.7", "170 gpm", "170 m/psi^0.5"])
def test_an_emitter_in_a_unit_that_does_not_fit_the_exponent_is_refused(emitter):
    [error] = errors_of(analyze, load(CASES / "hydrant_emitter.inp"), Scenario(id="s", set={"H": {"emitter": emitter}}))
    assert (error.code, "gpm/psi^0.5" in error.suggestion) == ("wrong_unit", True)


def test_where_epanet_differs_we_do_as_the_file_says():
    def link(name, id):
        return next(each for each in simulate(load(CASES / name)).at("6:00").links if each.link_id == id)

    assert link("rule_closes_idle_prv.inp", "V").state == "closed"
    assert link("speed0.inp", "V").flow == approx(0.01)
    pump = link("tcv_active.inp", "U")
    assert -pump.loss / 9806.65 == approx(80 * 0.95**2 - 20 * (pump.flow / 0.02) ** 2, abs=0.01)
    valve = link("pcv_past_curve.inp", "V")  # 80% open lies between (60, 40) and (100, 100)
    assert valve.loss == approx(300 / 0.7**2 * 1000 * valve.velocity**2 / 2, rel=1e-3)
