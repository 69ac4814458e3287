"""Fire flow watches every junction, and says what its figures rest on."""

import pytest
from pytest import approx

from fluidgraph_core import load
from fluidgraph_plugins.reliability import fire_flow
from tests.physics.support import CASES, doubts

GPM = 3.785411784e-3 / 60


@pytest.mark.parametrize(
    ("loading", "asked", "flow"),
    [
        ({}, {}, 0.0259),
        ({"min_pressure": "20 m"}, {}, 0.0259),  # that is meant for loads
        ({"data": [CASES / "booster_marks.csv"]}, {}, 0.0221),
        ({}, {"keep_everywhere": True, "keep": "7 m"}, 0.0221),
    ],
)
def test_a_boosters_suction_limits_the_hydrant(loading, asked, flow):
    result = fire_flow(load(CASES / "booster.inp", **loading), ["H"], residual="14 m", flow="35 L/s", **asked)
    (hydrant,) = result.hydrants
    assert (hydrant.available_flow, hydrant.limited_by, hydrant.passes) == (approx(flow, rel=0.01), "S", False)


def test_a_flow_that_takes_pumps_past_their_curves_is_in_doubt_unless_less_is_required():
    network = load(CASES / "fire_pumps.toml")
    result = fire_flow(network, ["Hdr"], residual="20 psi")
    assert result.hydrants[0].available_flow == approx(3980 * GPM, rel=0.01)
    assert {"Elec", "Diesel"} <= set(doubts(result.hydrants[0])["beyond_curve"])
    assert not result.passes and "Past the end of its curve" in result.render()
    assert result.to_dict()["hydrants"][0]["doubts"][0]["code"] == "beyond_curve"

    assert not fire_flow(network, ["Hdr"], residual="20 psi", flow="3500 gpm").passes
    modest = fire_flow(network, ["Hdr"], residual="20 psi", flow="1800 gpm", with_failures=True).hydrants[0]
    assert (modest.doubts, bool(modest.available_flow_doubts)) == ((), True)
