"""A scenario that is built in Python is checked, read and applied as one in a file is."""

import numpy as np
import pytest
import tomli_w
from attrs import asdict, evolve

from fluidgraph_core import Engine, Problem, Scenario, Validator, analyze, load, load_text
from fluidgraph_core.interpreter.resizing import only_resizes
from fluidgraph_core.model import situation_of
from fluidgraph_core.testing import codes, over_starter
from tests.rules.support import build, refusal, said
from tests.rules.test_plugins import HOUSE_RULES, plugin
from tests.support import EXAMPLES


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ({"set": {"Main": {"resistence": 1e9}}}, "unknown_key"),
        ({"set": {"Main": {"resistance": -1e9}}}, "invalid_numeric_range"),
        ({"set": {"Main": {"resistance": float("nan")}}}, "invalid_numeric_range"),
        ({"set": {"P1": {"pressure": "3 L/s"}}}, "wrong_unit"),
        ({"set": {"Mian": {"resistance": 1e9}}}, "unknown_target"),
        ({"set": {"Main": {"to": "L1"}}}, "fixed_key"),
        ({"set": {"Main": 3}}, "wrong_type"),
        ({"set": {"L1": {"elevation": 3.0}}}, "invalid_numeric_range"),
        ({"set": {"J1": {"pattern": "none"}}}, "unknown_reference"),
        ({"failed": ["V1"], "opened": ["V1"]}, "contradictory_scenario"),
        ({"failed": ["L1"]}, "unknown_target"),
        ({"failed": "V1"}, "wrong_type"),
    ],
)
def test_it_is_refused_in_the_same_words(words, code):
    found = refusal(analyze, build(""), Scenario(id="scenario", **words))
    in_file = said(tomli_w.dumps({"scenarios": [{"id": "scenario", **words}]}))
    assert set(codes(found)) == {code}
    assert {(d.message, d.suggestion) for d in found} == {(d.message, d.suggestion) for d in in_file}


@pytest.mark.parametrize("name", ["plant.toml", "town.inp", "example.toml"])
def test_no_validator_objects_to_what_passes_as_a_mere_resizing(name):
    """Any third party's validator makes all of them run, on the whole network."""
    engine = Engine([plugin("Idle", validators=[Validator("idle", "error", lambda document: [])])])
    network = load(EXAMPLES / name)
    for factor in (0.25, 0.9, 4.0):
        changes = {}
        for number, (reference, element) in enumerate(zip(network.graph.references, network.elements, strict=False)):
            sizes = {key: value for key, value in asdict(element).items() if type(value) is float}
            if number >= len(network.links):
                sizes["required_flow"] = network.instant.demand.item(number - len(network.links))
            for key, value in sizes.items():
                if only_resizes(engine.schema, network, Scenario(id="s", set={reference: {key: factor * value}})):
                    changes.setdefault(reference, {})[key] = factor * value
        checked, warnings = engine.check_scenario(network, Scenario(id="s", set=changes))
        quickly, _none = network.engine.check_scenario(network, Scenario(id="s", set=changes))
        assert len(changes) >= 5 and (checked.set, warnings) == (quickly.set, [])
        assert all(values.items() <= checked.set[reference].items() for reference, values in changes.items())


def test_units_are_read_and_doubts_reported():
    result = analyze(build(""), Scenario(id="s", set={"P1": {"pressure": "5 bar"}, "Main": {"diameter": 50}}))
    assert result.loads[0].pressure == pytest.approx(5e5 - 2.1e9 * 0.002**2)
    assert (result.scenario_id, codes(result.warnings)) == ("s", ["suspicious_unit"])


def test_none_takes_a_value_away_unless_it_is_needed():
    network = build('nodes = [{ id = "P1", type = "pump", pressure = "400 kPa", supply_limit = "1 L/s" }]')
    assert analyze(network, Scenario(id="s", set={"P1": {"supply_limit": None}})).loads[0].status == "NORMAL"
    assert codes(refusal(analyze, network, Scenario(id="s", set={"P1": {"pressure": None}}))) == [
        "invalid_numeric_range"
    ]


def test_it_is_checked_on_top_of_the_scenario_that_it_extends():
    network = load_text(
        over_starter("""
        fluid.density = 1000
        defaults = { junction.elevation = 0, load.elevation = 0 }
        nodes = [{ id = "P1", type = "tank", elevation = 40, level = 2, min_level = 0, max_level = 5, diameter = 3 }]
        scenarios = [{ id = "low", set.P1.max_level = 3 }]
        """)
    )
    higher = Scenario(id="s", set={"P1": {"level": 4}})
    assert situation_of(network, higher).network.nodes[-1].level == 4
    assert codes(refusal(analyze, network, evolve(higher, extends="low"))) == ["invalid_tank_levels"]


def test_a_third_partys_keys_and_validators_apply():
    relined = Scenario(id="s", set={"Main": {"material": "Steel"}})
    assert situation_of(build("", Engine([HOUSE_RULES])), relined).network.links[0].extra == {"material": "steel"}

    def one_valve_stays(document):
        for scenario in document.rows["scenarios"]:
            if len(scenario.values.get("closed", ())) >= len(document.links) - 1:
                yield Problem("Too many are closed.", scenario.path)

    engine = Engine([plugin("Site", validators=[Validator("too_many", "error", one_valve_stays)])])
    network = build('valves = [{ id = "V2", from = "J1", to = "L1", resistance = 5e8 }]', engine)
    assert engine.analyze(network, Scenario(id="s", closed=("V1",))).loads[0].status == "NORMAL"
    assert codes(refusal(engine.analyze, network, Scenario(id="s", closed=("V1", "V2")))) == ["too_many"]


@pytest.mark.parametrize("path", [EXAMPLES / "plant.toml", EXAMPLES / "town.inp"], ids=["plant", "town"])
def test_a_patched_instant_equals_a_fresh_one(path):
    network = load(path)
    for name, element in zip(network.graph.references, network.elements, strict=False):
        values = {"tank": {"level": getattr(element, "max_level", 0)}, "junction": {"demand": 0.001}}
        change = values.get(element.type, {"required_flow": 0.5} if element.type == "load" else {"state": "closed"})
        changed = situation_of(network, Scenario(id="s", set={name: change})).network
        assert changed.change.base is network and network.find(name) in changed.change.elements
        fresh = evolve(changed)
        assert fresh.change is None
        np.testing.assert_equal(vars(changed.instant), vars(fresh.instant))
