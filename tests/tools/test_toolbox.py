import json
import re
import sys
from pathlib import Path
from typing import Literal

import pytest
from attrs import frozen
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from fluidgraph_core import Engine, InputError, hookimpl
from fluidgraph_core.tools import Hazard, Reply, argument, tool
from fluidgraph_plugins.tools.runtime.toolbox import Toolbox
from tests.support import ROOT
from tests.tools.support import EXAMPLE, Model, checked, codes, data


@frozen
class Reading:
    phase: Literal["A", "B"] = argument("The phase.")
    value: float | None = argument("Its value.", None)


@frozen
class Order:
    title: str = argument("The title.")
    urgent: bool = argument("Whether it is urgent.", False)
    copies: int = argument("How many.", 1, minimum=1, maximum=3)
    voltage: float | str | None = argument("A number or a text.", None)
    readings: tuple[Reading, ...] = argument("The readings.", ())


def _hazard(written, order):
    return Hazard("It is urgent.", Path("order.md"), "", order.title) if order.urgent else None


@tool(Order, risk="write", hazard=_hazard)
def write_order(written, order):
    """Write an order."""
    written.append(order)
    return Reply({"quotient": 1 / len(order.title), "odd": float(order.title) if order.title == "nan" else 0})


@pytest.fixture
def toolbox():
    return Toolbox([write_order], [])


def test_arguments_arrive_typed_and_null_means_left_out(toolbox):
    sent = {"title": "x", "copies": 2.0, "urgent": None, "voltage": "10 kV", "readings": [{"phase": "A", "value": 3}]}
    assert toolbox.call("write_order", sent)["ok"] and toolbox.call("write_order", json.dumps(sent))["ok"]
    assert toolbox.context == [Order(title="x", copies=2, voltage="10 kV", readings=(Reading(phase="A", value=3),))] * 2


def test_every_mistake_comes_at_once_with_a_way_on(toolbox):
    sent = {"urgent": "yes", "copies": 4, "voltage": float("nan"), "readings": [{"phase": "C"}], "colour": 1}
    errors = checked(toolbox.call("write_order", sent))["errors"]
    fields = {"title", "urgent", "copies", "voltage", "readings[0].phase", "colour"}
    assert sorted(error["field"] for error in errors) == sorted(fields)
    assert all(error["code"] == "invalid_arguments" and error["suggestion"] for error in errors)
    assert toolbox.context == []


@pytest.mark.parametrize(
    "sent", ['{"title": "cut o', "[]", "[" * 100_000, 7], ids=["cut off", "list", "deep", "number"]
)
def test_arguments_that_are_no_object(toolbox, sent):
    assert codes(checked(toolbox.call("write_order", sent))) == ["invalid_arguments"]


def test_an_unknown_tool_lists_the_known(toolbox):
    (error,) = toolbox.call("write_ode")["errors"]
    assert error["code"] == "unknown_tool"
    assert "write_order" in error["suggestion"]


@pytest.mark.parametrize(("title", "exception"), [("", "ZeroDivisionError"), ("nan", "ValueError")])
def test_a_crash_or_a_nan_is_an_internal_error_without_a_traceback(toolbox, title, exception):
    reply = toolbox.call("write_order", {"title": title})
    assert (codes(reply), reply["errors"][0]["context"]["exception_type"]) == (["internal_error"], exception)
    assert "Traceback" not in json.dumps(reply)


def test_any_context_of_a_diagnostic_can_be_sent(toolbox):
    reply = checked(toolbox.failure("any", InputError.of("odd", "Odd.", where=Path("here"), value=float("inf"))))
    assert reply["errors"][0]["context"] == {"where": "here", "value": "Infinity"}


def test_a_hazard_is_known_before_the_call(toolbox):
    assert toolbox.hazard("write_order", {"title": "x"}) is None
    assert toolbox.hazard("write_order", {"title": "x", "urgent": True}).after == "x"
    assert codes(toolbox.hazard("write_order", {"urgent": True})) == ["invalid_arguments"]
    assert toolbox.context == []


def test_a_plugin_adds_tools_but_none_that_writes():
    @tool(Reading)
    def echo(workspace, reading):
        """Echo a phase."""
        return Reply({"phase": reading.phase})

    class Plugin:
        @hookimpl
        def fluidgraph_tools(self):
            return [echo, write_order]

    model = Model(engine=Engine([Plugin()]))
    assert data(model.echo(phase="B")) == {"phase": "B"}
    assert codes(model.write_order(title="x")) == ["unknown_tool"]


_SCALARS = st.sampled_from([True, 0, 1, 2.0, 2.5, -1, 10**30, "", "A", "base", "L1", "V1", "loads", "3 bar", "\ud800"])
_VALUES = _SCALARS | st.lists(_SCALARS | st.dictionaries(st.sampled_from(["phase", "value"]), _SCALARS), max_size=2)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(["title", "urgent", "copies", "voltage", "readings", "other"]), _VALUES))
def test_validation_agrees_with_the_exported_schema(sent):
    toolbox, sent = Toolbox([write_order], []), {"title": "x"} | sent
    is_valid = Draft202012Validator(toolbox.schemas("anthropic")[0]["input_schema"]).is_valid(sent)
    assert is_valid == ("invalid_arguments" not in codes(toolbox.call("write_order", sent)))


@settings(max_examples=200)
@given(st.data())
def test_no_arguments_crash_a_tool(drawn):
    model = Model()
    data(model.parse_network(toml=EXAMPLE))
    described = drawn.draw(st.sampled_from(model.toolbox.schemas("anthropic")))
    schema = described["input_schema"]
    sent = drawn.draw(st.dictionaries(st.sampled_from(list(schema["properties"])), _VALUES, max_size=2))
    reply = getattr(model, described["name"])(**dict.fromkeys(schema["required"], "base") | sent)
    assert reply["ok"] or reply["errors"][0]["message"]


def _objects(schema):
    if "properties" in schema:
        yield schema
    for inner in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
        yield from _objects(inner)


@pytest.fixture
def all_tools():
    return Toolbox([*Model().toolbox.tools.values(), write_order], None)


def test_the_schemas_are_small(all_tools):
    assert len(json.dumps(Model().toolbox.schemas("mcp"))) < 30_000


def test_anthropic_schemas(all_tools):
    explained = set()
    for described in all_tools.schemas("anthropic"):
        assert list(described) == ["name", "description", "input_schema"]
        Draft202012Validator.check_schema(described["input_schema"])
        assert described["description"]
        arguments = described["input_schema"]["properties"]
        explained |= {name for name, each in arguments.items() if each.get("description")}
        assert explained >= arguments.keys()


def test_openai_schemas_are_strict(all_tools):
    from openai.types.chat import ChatCompletionFunctionTool

    for described, plain in zip(all_tools.schemas("openai"), all_tools.schemas("anthropic"), strict=True):
        function = ChatCompletionFunctionTool.model_validate(described).function
        Draft202012Validator.check_schema(function.parameters)
        assert function.strict and len(function.description) <= 1024
        for schema in _objects(function.parameters):
            assert (schema["required"], schema["additionalProperties"]) == (list(schema["properties"]), False)
        for name, schema in function.parameters["properties"].items():
            assert Draft202012Validator(schema).is_valid(None) == (name not in plain["input_schema"]["required"])


def test_the_python_in_the_how_to_runs_as_written(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    page = Path("docs/how-to/connect-a-model.md").read_text(encoding="utf-8")
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, {"__name__": __name__})
    explanation, narrow = capsys.readouterr().out.splitlines()
    assert "V1" in explanation
    assert narrow == "{'links': ['PipeA', 'PipeB']}"


def test_a_broken_tool_module_costs_only_itself(monkeypatch):
    monkeypatch.setitem(sys.modules, "fluidgraph_plugins.tools.explain_load", None)
    model = Model(engine=Engine())
    assert data(model.parse_network(toml=EXAMPLE))
    unknown, cause = model.toolbox.call("explain_load")["errors"]
    assert (unknown["code"], cause["context"]["plugin"]) == ("unknown_tool", "tools.explain_load")
