"""Third parties: their rules and keys, and what happens when they break."""

import gc
import json
import pickle
import runpy
import shutil
import sys
from collections.abc import Iterable
from itertools import permutations
from types import SimpleNamespace

import pytest
from attrs import evolve

import fluidgraph_plugins.builtin
import fluidgraph_plugins.validators
from fluidgraph_core import (
    Engine,
    Key,
    Problem,
    Renderer,
    ResultChecker,
    Solver,
    TopologyChecker,
    Validator,
    hookimpl,
    hookspec,
)
from fluidgraph_core.diagnostics import Edit
from fluidgraph_core.model import situation_of
from fluidgraph_core.testing import assert_documented, codes
from fluidgraph_plugins.solvers import tree
from tests.rules.support import brief, build, refusal, said
from tests.support import EXAMPLES

HOUSE_RULES = SimpleNamespace(**runpy.run_path(str(EXAMPLES / "plugin" / "house_rules.py"), run_name="house_rules"))
ISLAND = 'nodes = [{ id = "J2", type = "junction" }]\n'
SLIP = 'network.solver = "x"\n'


def plugin(name, **hooks):
    """Each hook is given as a function that takes nothing, or as what it returns."""

    def method(supply):
        return hookimpl(lambda self: supply() if callable(supply) else supply)

    return type(name, (), {f"fluidgraph_{kind}": method(supply) for kind, supply in hooks.items()})()


def saying(code, words, severity="warning"):
    return Validator(code, severity, lambda document: [Problem(words)])


@pytest.mark.parametrize("code", ["lead_pipe", "high_velocity", "stagnant_pipe"])
def test_the_example_plugin_keeps_what_its_docs_promise(code):
    assert_documented(code, Engine([HOUSE_RULES]))


def test_the_example_plugin_installs_and_fires(installed, tmp_path):
    folder = shutil.copytree(EXAMPLES / "plugin", tmp_path / "plugin")
    fresh = installed.fresh(tmp_path, folder)
    done = fresh.run("fluidgraph", "analyze", folder / "network.toml", "--format", "json")
    assert [warning["code"] for warning in json.loads(done.stdout)["warnings"]] == ["lead_pipe", "high_velocity"]
    assert "house_rules (fluidgraph-house-rules 1.0.0): active" in fresh.run("fluidgraph", "plugins").stdout
    assert "unknown_key" in installed.run("fluidgraph", "check", folder / "network.toml").stdout


def test_a_plugins_keys_are_read_like_any_other():
    engine = Engine([HOUSE_RULES])
    network = build(
        """
        defaults.pipe.material = "Steel"
        plugins.house_rules.max_velocity = "10 ft/s"
        scenarios = [{ id = "relined", set.Main.material = "plastic" }]
        """,
        engine,
    )
    assert [link.extra for link in network.links] == [{"material": "steel"}, None]
    assert situation_of(network, "relined").network.links[0].extra == {"material": "plastic"}
    assert network.settings == {"house_rules": {"max_velocity": 3.048}}
    assert codes(said('plugins.house_rules = { max_velocity = "2 bar", max = 1 }', engine)) == [
        "wrong_unit",
        "unknown_key",
    ]


def test_a_plugins_keys_can_have_defaults_and_be_required():
    keys = [
        Key("zone", "text", "", table="nodes", default="A"),
        Key("zone", "text", "", table="plugins.site", required=True),
        Key("age", "number", "", table="plugins.site", default=9.0),
    ]
    engine = Engine([plugin("Site", keys=keys)])
    assert (build("", engine).nodes[0].extra, build("", engine).settings) == ({"zone": "A"}, {"site": {"age": 9.0}})
    assert brief(said("plugins.site.age = 1", engine)) == ["missing_key [plugins].site zone"]


@pytest.mark.parametrize(("name", "table"), [("diameter", "pipes"), ("start", "pipes"), ("colour", "fluid")])
def test_a_key_that_is_not_free_is_refused(name, table):
    assert codes(said("", Engine([plugin("Greedy", keys=[Key(name, "text", "", table=table)])]))) == ["plugin_conflict"]


@pytest.mark.parametrize(
    ("hooks", "exception"),
    [
        ({"validators": [Validator("v", "warning", lambda document: 1 / 0)]}, "ZeroDivisionError"),
        ({"validators": [Validator("v", "warning", lambda document: sys.exit(0))]}, "SystemExit"),
        ({"validators": [Validator("v", "warning", lambda document: ["no Problem"])]}, "AttributeError"),
        ({"validators": [lambda document: []]}, "TypeError"),
        ({"validators": [ResultChecker("v", lambda solved: [])]}, "TypeError"),
        ({"validators": lambda: 1 / 0}, "ZeroDivisionError"),
        ({"result_checkers": lambda: 1 / 0}, "ZeroDivisionError"),
    ],
)
def test_a_crash_is_named_and_costs_only_its_own_findings(hooks, exception):
    engine = Engine([plugin("Careless", **hooks), plugin("Sound", validators=[saying("w", "Hello.")])])
    crash, *others = refusal(build, SLIP, engine)
    assert (crash.code, crash.context["plugin"], crash.context["exception_type"]) == (
        "internal_error",
        "Careless",
        exception,
    )
    assert "Careless" in crash.message and "Traceback" not in str(crash.to_dict())
    assert codes(others) == ["w", "unknown_solver"]
    assert codes(refusal(build, "", engine)) == ["internal_error", "w"]
    assert said("", Engine([plugin("Careless", **hooks)], block=["Careless"])) == ()


def test_a_crash_on_a_result_leaves_the_result():
    engine = Engine([plugin("Careless", result_checkers=[ResultChecker("r", lambda solved: 1 / 0)])])
    result = engine.analyze(build("", engine))
    assert (codes(result.warnings), result.loads[0].status) == (["internal_error"], "NORMAL")


def test_an_installed_plugin_that_cannot_be_imported_is_named(tmp_path, monkeypatch):
    (metadata := tmp_path / "rotten-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: rotten\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[fluidgraph]\nrotten = no_such_module\n")
    monkeypatch.syspath_prepend(tmp_path)
    crash, slip = said(SLIP, Engine())
    assert (crash.context, slip.code) == (
        {"exception_type": "ModuleNotFoundError", "plugin": "rotten"},
        "unknown_solver",
    )
    assert said("", Engine(block=["rotten"])) == ()


def test_entry_points_of_the_importlib_metadata_backport_are_loaded(monkeypatch):
    """Dask imports the backport, whose entry points are of another class."""
    entry = SimpleNamespace(name="builtin", value="", dist=None, load=lambda: fluidgraph_plugins.builtin)
    monkeypatch.setattr("fluidgraph_core.plugins.registry.entry_points", lambda group: [entry])
    assert codes(said(SLIP, Engine())) == ["unknown_solver"]


def test_a_built_in_rule_is_one_file_and_a_broken_one_costs_only_itself(tmp_path, monkeypatch):
    (tmp_path / "fresh_rule.py").write_text(
        "from fluidgraph_core import Problem, validator\n"
        "rule = validator('fresh_rule', 'warning')(lambda document: [Problem('Hello.')])\n"
    )
    (tmp_path / "a_broken_rule.py").write_text("def (")
    package = fluidgraph_plugins.validators
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(tmp_path)])
    assert codes(said(SLIP, Engine())) == ["internal_error", "fresh_rule", "unknown_solver"]


def test_a_name_claimed_twice_does_not_depend_on_the_order():
    rivals = [plugin(name, validators=[saying("mine", name)]) for name in ("One", "Two")]
    first, second = (said("", Engine(order)) for order in permutations(rivals))
    assert first == second and codes(first) == ["plugin_conflict"]
    assert [d.message for d in said("", Engine(rivals, block=["One:mine"]))] == ["Two"]


def test_two_engines_share_nothing():
    own = Engine([HOUSE_RULES])
    assert codes(said('defaults.pipe.material = "lead"', own)) == ["lead_pipe"]
    assert codes(said('defaults.pipe.material = "lead"', Engine())) == ["unknown_key"]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({}, ["unreachable_node", "lead_pipe", "high_velocity"]),
        ({"ignore": ["unreachable_node", "high_velocity"]}, ["lead_pipe"]),
        ({"select": ["high_velocity"]}, ["high_velocity"]),
        ({"select": []}, []),
        ({"block": ["lead_pipe"]}, ["unreachable_node", "high_velocity"]),
    ],
)
def test_warnings_can_be_chosen(choice, expected):
    engine = Engine([HOUSE_RULES], **choice)
    network = build(ISLAND + 'defaults.pipe.material = "lead"\nplugins.house_rules.max_velocity = 0.1', engine)
    assert sorted(codes(engine.analyze(network).warnings)) == sorted(expected)
    assert codes(said(SLIP, engine)) == ["unknown_solver"]


def test_a_file_can_ignore_warnings_but_not_errors():
    engine = Engine([HOUSE_RULES])
    ignoring = 'network.ignore = ["unreachable_node", "high_velocity"]\nplugins.house_rules.max_velocity = 0.1'
    assert engine.analyze(build(ISLAND + ignoring, engine)).warnings == ()
    assert codes(said(SLIP + 'network.ignore = ["unknown_solver"]')) == ["unknown_solver", "unknown_rule"]


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"ignore": ["self_loop"]}, "is no warning"),
        ({"block": ["self_loop"]}, "is no warning"),
        ({"block": ["builtin:loop"]}, "is no warning"),
        ({"select": ["no_load"]}, "Did you mean 'no_loads'"),
        ({"block": ["no_load"]}, "Did you mean 'no_loads'"),
        ({"block": ["builtin"]}, "every file would look valid"),
    ],
)
def test_a_choice_that_would_do_harm_or_nothing_is_refused(choice, words):
    [found] = refusal(Engine, **choice)
    assert words in str(found)


def test_a_suggestion_holds_its_edit_unless_two_names_are_as_near():
    def edit(fragment):
        return said(fragment)[0].edit

    assert edit('scenarios = [{ id = "s", failed = ["Mian"] }]') == Edit("Mian", "Main")
    assert edit('scenarios = [{ id = "s", faild = ["Main"] }]') == Edit("faild", "failed")
    assert edit('scenarios = [{ id = "s", failed = ["X1"] }]') is None


def solver_named(name, change=lambda state: state, **more):
    return plugin("Own", solvers=[Solver(name, lambda situation: change(tree.solve(situation)), **more)])


@pytest.mark.parametrize(("more", "chosen"), [({}, "looped"), ({"priority": 0}, "looped"), ({"priority": 1}, "aaa")])
def test_a_solver_replaces_auto_only_if_it_asks_to(more, chosen):
    engine = Engine([solver_named("aaa", **more)])
    network = build('valves = [{ id = "V2", from = "J1", to = "L1", resistance = 5e8 }]', engine)
    assert [engine.analyze(network, solver=name).topology.solver for name in (None, "aaa")] == [chosen, "aaa"]


@pytest.mark.parametrize(
    "change",
    [
        lambda state: None,
        lambda state: evolve(state, pressure=state.pressure[1:]),
        lambda state: evolve(state, flow=state.flow.tolist()),
        lambda state: evolve(state, supplied=state.supplied.astype(int)),
        lambda state: evolve(state, link_state=state.link_state + 9),
    ],
)
def test_a_malformed_state_names_the_solvers_plugin(change):
    engine = Engine([solver_named("own", change)])
    [crash] = refusal(engine.analyze, build("", engine), solver="own")
    assert (crash.code, crash.context["plugin"], crash.context["rule"]) == ("internal_error", "Own", "own")


@pytest.mark.parametrize("render", [lambda result, options: 1 / 0, lambda result, options: None])
def test_a_crashing_renderer_is_named(render):
    engine = Engine([plugin("Careless", renderers=[Renderer("own", render)])])
    [crash] = refusal(engine.analyze(build("", engine)).render, "own")
    assert (crash.code, crash.context["plugin"]) == ("internal_error", "Careless")


@pytest.mark.parametrize("kind", ["wrapper", "hookwrapper"])
def test_a_hook_wrapper_is_named(kind):
    class Wrapping:
        @hookimpl(**{kind: True})
        def fluidgraph_renderers(self):
            return (yield)

    [crash] = said("", Engine([Wrapping()]))
    assert crash.context["plugin"] == "Wrapping" and "wraps a hook" in crash.message


def test_a_topology_checker_may_warn_without_refusing():
    wary = plugin("Wary", topology_checkers=[TopologyChecker("wary", lambda situation: [Problem("Careful.")])])
    result = Engine([wary]).analyze(build(""))
    assert (codes(result.warnings), result.loads[0].status) == (["wary"], "NORMAL")
    assert Engine([wary], ignore=["wary"]).analyze(build("")).warnings == ()


class Shouting:
    @hookimpl
    def fluidgraph_renderers(self):
        return [Renderer("shout", lambda result, options: result.scenario_id.upper())]


def test_a_result_renders_with_the_engine_that_made_it_even_in_another_process():
    result = Engine([Shouting()]).analyze(build(""))
    assert result.render("shout") == pickle.loads(pickle.dumps(result)).render("shout") == "BASE"


def test_the_hosts_garbage_collector_stays_on():
    watching = Validator("v", "warning", lambda document: [Problem(str(gc.isenabled()))])
    assert [found.message for found in said("", Engine([plugin("Host", validators=[watching])]))] == ["True"]


def test_a_misspelt_hook_is_named_with_the_one_that_was_meant():
    crash, *_others = refusal(build, "", Engine([plugin("Careless", validator=[])]))
    assert crash.context == {"plugin": "Careless", "hook": "fluidgraph_validator"}
    assert "fluidgraph_validators" in crash.suggestion


class Tariffs:
    @hookspec
    def fluidgraph_tariffs(self) -> Iterable[Renderer]: ...


class DeclaresTariffs:
    @hookimpl
    def fluidgraph_addhooks(self, pluginmanager):
        pluginmanager.add_hookspecs(Tariffs)


@pytest.mark.parametrize("order", [1, -1])
def test_a_plugin_declares_a_hook_that_another_implements(order):
    night = Renderer("night", lambda result, options: "")
    plugins = [DeclaresTariffs(), plugin("Night", tariffs=[night]), plugin("Careless", tariffs=["day"])]
    registry = Engine(plugins[::order]).registry
    assert registry.collect("tariffs") == {"night": night}
    assert [failure.context["plugin"] for failure in registry.failures("tariffs")] == ["Careless"]


def test_every_hook_has_a_spec_that_says_when_it_is_called():
    for hook in vars(Engine().registry.manager.hook).values():
        assert "Called " in hook.spec.function.__doc__, hook.name
