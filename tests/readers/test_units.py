import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluidgraph_core import Dimension as D
from fluidgraph_core import units

YEAR = 365 * 86400

# The US and imperial sizes are NIST's conversion factors, to their seven digits.
SPELLINGS = [
    (
        D.PRESSURE,
        4e5,
        "4 bar|4bar|4 BAR|4 barg|4 bar(g)|4 bar (g)|400 kpa|400 kPag|0.4 MPa|0.4 Mpa|4000 mbar|４ ｂａｒ",
    ),
    (D.PRESSURE, 6894.757, "1 psi|1 psig|1 PSI|1 lbf/in²"),
    (D.PRESSURE, 98066.5, "1 kgf/cm²|1 kg/cm2|1 kg/cm²g|10 mH2O|10 m H₂O|10 mWC|10 m w.c.|10 m of water|1e4 mmH2O"),
    (D.LENGTH, 20, "20 m|20\u00a0m|20 m of head|20 m head|20 metres|2e4 MM|+20.0 m"),
    (D.LENGTH, 0.1524, '6 in|6"|6 in.|0.5 ft|152400 µm'),
    (D.FLOW, 0.002, "7.2 m³/h|7.2 m3/hr|7.2 m^3/h|7.2 CMH|7.2 m3 h-1|2 L/s|2 l/s|2 LPS|120 L/min|120 lpm|0.1728 ML/d"),
    (D.FLOW, 6.309020e-5, "1 gpm|1 US gpm|1 gal/min|60 gallons per hour|0.00144 MGD"),
    (D.FLOW, 2.831685e-2, "1 cfs|1 ft³/s|60 cfm"),
    (D.FLOW, 7.576817e-5, "1 igpm|1 imp gal/min"),
    (D.VISCOSITY, 1e-3, "1 cP|1 mPa·s|1 mPa.s|1 mPa s|0.001 Pa*s|0.001 kg/m·s|0.001 kg/(m s)"),
    (D.KINEMATIC_VISCOSITY, 1e-6, "1 cSt|1 mm²/s"),
    (D.DENSITY, 998, "998 kg/m³|0.998 g/cm3|0.998 kg/L"),
    (D.RESISTANCE, 1e9, "1e9 Pa/(m³/s)²|1 kPa/(L/s)^2|1e9 Pa·s²/m⁶|1e9 kg/m**7"),
    (D.RATE, 2 / YEAR, "2 per year|2/year|2 /yr|2 1/a|2 failures per year|2 yr⁻¹"),
    (D.RATE_PER_LENGTH, 1e-4 / YEAR, "0.1 /km/year|0.1 per km per year|10 breaks per 100 km per year|0.1 1/(km·a)"),
    (D.TIME, 43200, "12 h|12 hours|0.5 days|720 min"),
    (D.POWER, 7457, "10 hp|7.457 kW|7.457 KW"),
]


@pytest.mark.parametrize(("dimension", "value", "spellings"), SPELLINGS)
def test_spellings_agree(dimension, value, spellings):
    for text in spellings.split("|"):
        assert units.to_si(text, dimension) == pytest.approx(value, rel=2e-7, abs=0), text


def test_a_unit_gives_the_very_number_that_si_would():
    assert [units.parse(text)[0] for text in ("50 mm", "7.2 m³/h", "3.5 bar")] == [0.05, 0.002, 350000.0]


def test_milli_is_never_taken_for_mega():
    sizes = [units.parse(f"1 {name}")[0] for name in ("mPa", "MPa", "mL", "ML", "mW", "MW")]
    assert sizes == [1e-3, 1e6, 1e-6, 1e3, 1e-3, 1e6]


@pytest.mark.parametrize(
    ("cause", "texts"),
    [
        (units.UnknownUnit, "1 mpa|1 MPA|4 bara|4 psia|10³ Pa|1 000 Pa|10 100 Pa|5 Pa 10|1.2.3 Pa|1 Pa/|1 (Pa|1 Pa)"),
        (units.WrongUnit, "2 L/s|1 m/s²"),
        (units.DecimalComma, "1,5 bar|1,500 kPa"),
        (units.MissingUnit, "300| 3e5 "),
        (units.NeedsDensity, "20 m"),
    ],
)
def test_refusals_name_their_cause(cause, texts):
    for text in texts.split("|"):
        with pytest.raises(cause):
            units.to_si(text, D.PRESSURE)


def test_a_density_bridges_head_and_kinematic_viscosity():
    assert units.to_si("10 m", D.PRESSURE, 900) == pytest.approx(88259.85)
    assert units.to_si("2 cSt", D.VISCOSITY, 900) == pytest.approx(1.8e-3)


def test_overflow_is_infinite():
    assert [units.parse(text)[0] for text in ("1e999 bar", "-1e308 MPa")] == [math.inf, -math.inf]


@given(st.lists(st.sampled_from([*"0129.e-/()^*·² ,", "m", "km", "Pa", "s", "per", "100", "^9"]), max_size=40))
def test_any_text_is_a_quantity_or_a_unit_error(parts):
    try:
        value, _ = units.parse("1" + "".join(parts))
    except units.UnitError:
        return
    assert not math.isnan(value)
