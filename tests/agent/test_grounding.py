import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluidgraph_plugins.agent import Call, Exchange, Request
from fluidgraph_plugins.agent.grounding import ungrounded
from fluidgraph_plugins.domains.fluid.domain import FluidSpecialist

DATA = {
    "loads": [
        {"load_id": "1042", "pressure": 371650.0, "flow": 0.0015, "storage_hours": 12.5},
        {"load_id": "L1", "pressure": None, "reason": "It lacks 12.3 kPa."},
    ],
    "change": {"pressure": {"delta": -16000.0}},
    "low_flow": 0,
    "x": 555.0,
    "surface_c": 95.0,
    "rise_c": 40.0,
    "content": "min_pressure = 280000.0",
}


def check(answer, said="", data=DATA, arguments=()):
    reply = {"ok": True, "tool": "t", "data": data, "errors": [], "warnings": []}
    request = Request(said, exchanges=[Exchange(Call("t", dict(arguments)), reply)])
    return ungrounded(answer, request, FluidSpecialist.units, FluidSpecialist.topics)


@pytest.mark.parametrize(
    "answer",
    [
        *("371650 Pa", "371,650 Pa", "371.65 kPa", "**371.7** kPa", "372kPa", "about 370 KPa", "0.37 MPa", "3.7 bar"),
        *(
            "53.9 psi",
            "37.9 m of head",
            "3.7165e5 Pa",
            "3.72×10⁵ Pa",
            r"$371.65\,\text{kPa}$",
            "压力为３７１．６５千帕",
        ),
        *("1.5 L/s", "0.0015 m³/s", "5.4 m3/h", "23.8 gpm", "90 L/min", "12.5 hours", "750 minutes"),
        *("it falls by 16 kPa", "−16 kPa", "short by 12.3 kPa", "a minimum of 280 kPa"),
        *("95 °C", "203 °F", "95摄氏度", "a rise of 40 K", "a rise of 72 °F"),
        *("1. Node 1042 and 2 loads, on 2031-05-06 at 07:30", "SGIET-300 in orders/WO-20310506-123456.md"),
        "| Load | Pressure (kPa) |\n|---|---|\n| L2 | 371.65 |",
    ],
)
def test_conversion_and_rounding_are_allowed(answer):
    assert check(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        *("373 kPa", "371.5 kPa", "400 kPa", "371.65 Pa", "371.65 MPa", "1.5 m³/s", "1.5 kPa", "555 kPa", "1042 Pa"),
        *("L1 has 0 kPa", "L1 gets 0 L/s", "压力约为250千帕", "２５０ｋＰａ", "2.5×10^5 Pa", "25万帕", "96 ℃", "95 °F"),
        *("the pressure is 250000", "the pressure is 25.5", "250-371.65 kPa", "down by 45%", "within 48 hours"),
        "| Load | Pressure (kPa) |\n|---|---|\n| L2 | 25 |",
    ],
)
def test_anything_else_is_caught(answer):
    assert len(check(answer)) == 1


TWO_LOADS = {
    "loads": [{"load_id": "L1", "pressure": 350400.0}, {"load_id": "2", "pressure": 371650.0, "flow": 0.002}],
    "nodes": [{"node_id": "P1", "pressure": 400000.0}, {"node_id": "2", "pressure": 371650.0}],
    "low_flow": 0,
    "low_pressure": 17,
}


@pytest.mark.parametrize(
    "answer",
    [
        "L1 has 350.4 kPa and node 2 has 371.65 kPa.",
        "L1 and load 2 have 350.4 kPa and 371.65 kPa.",
        "It is 350.4 kPa at L1 and 371.65 kPa at 2.",
        "L1 is fed from P1 at 400 kPa. The other has 371.65 kPa.",
        "L1 is lower, but the other has 371.65 kPa.",
        "With L1 shut, the pressure on the other branch is 371.65 kPa.",
        "L1 is lower than node 2, at 350.4 kPa.",
        "Of the 2 loads, one has 350.4 kPa.",
        "2. The lowest is 350.4 kPa.",
        "The pressure is 54, in psi, and the flow is 2.",
        "The number with low pressure is 17. The pressure of 3 loads is fine.",
    ],
)
def test_a_figure_may_be_said_of_its_own_load(answer):
    assert check(answer, data=TWO_LOADS) == []


@pytest.mark.parametrize(
    "answer",
    [
        *("L1 has 371.65 kPa.", "L1的压力为371.65千帕", "There is 371.65 kPa at L1.", "Node 2 has 350.4 kPa."),
        "L1 has 350.4 kPa and node 2 has 3.5 bar.",
        "| Load | Pressure (kPa) |\n|---|---|\n| L1 | 371.65 |",
        *("The pressure at L1 is 45.", "L1's pressure is 0.", "流量为9", "| Load | Pressure |\n|---|---|\n| L1 | 45 |"),
    ],
)
def test_another_loads_figure_and_a_small_bare_one_are_caught(answer):
    assert len(check(answer, data=TWO_LOADS)) == 1


COMPARED = {
    "before": {"scenario_id": "normal", "failed": []},
    "after": {"scenario_id": "v1_failure", "failed": ["V1"]},
    "loads": [{"load_id": "L2", "pressure": {"before": 355650.0, "after": 371650.0, "delta": 16000.0}}],
    "links": [
        {"link_id": "Main", "flow": {"before": 0.0035, "after": 0.0015}},
        {"link_id": "V1", "flow": {"before": 0.002, "after": None}},
    ],
}


@pytest.mark.parametrize(
    ("answer", "caught"),
    [
        ("In v1_failure L2 has 371.65 kPa, 16 kPa more.", []),
        ("L2 is normal, at 371.65 kPa.", []),
        ("When V1 fails, L2 rises from 355.65 kPa to 371.65 kPa.", []),
        ("L2 has 355.65 kPa in normal and 371.65 kPa in v1_failure.", []),
        ("With V1 closed, the trunk carries 1.5 L/s. V1 carries 2 L/s otherwise.", []),
        ("In v1_failure L2 has 355.65 kPa.", ["355.65 kPa"]),
        ("v1_failure场景下L2的压力为355.65千帕", ["355.65千帕"]),
        ("L2 has 355.65 kPa when V1 fails.", ["355.65 kPa"]),
        ("L2 has 371.65 kPa in normal and 355.65 kPa in v1_failure.", ["371.65 kPa"]),
        ("V1 carries 3.5 L/s.", ["3.5 L/s"]),
    ],
)
def test_a_figure_belongs_to_its_link_and_its_case(answer, caught):
    assert check(answer, data=COMPARED) == caught


def test_the_users_own_figures_count():
    assert check("You need 2.5 bar at 33 °C.", "I need 250 kPa; ambient 33") == []


def test_a_tool_that_echoes_the_model_vouches_for_nothing():
    assert check("250 kPa", data={"note": "No load '250 kPa'."}, arguments={"load_id": "250 kPa"}) == ["250 kPa"]


@given(st.floats(1e3, 1e7), st.sampled_from([("kPa", 1e3), ("bar", 1e5), ("psi", 6894.757)]), st.integers(2, 3))
def test_any_honest_rounding_passes_and_a_tenth_more_does_not(pascals, unit, decimals):
    name, size = unit
    assert not check(f"{pascals / size:.{decimals}f} {name}", data={"pressure": pascals})
    assert check(f"{1.1 * pascals / size:.5f} {name}", data={"pressure": pascals})


@given(st.text("0123456789.,e-^×|( )kPaLs/℃\n", max_size=40))
def test_the_users_words_may_always_be_repeated(text):
    assert check(text, said=text, data={}) == []
