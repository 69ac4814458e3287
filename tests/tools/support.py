import json

from fluidgraph_core import default_engine
from fluidgraph_plugins.tools.runtime.workspace import Workspace
from tests.support import EXAMPLES

EXAMPLE = (EXAMPLES / "example.toml").read_text(encoding="utf-8")
MOST_BYTES = 20_000


class Model:
    """Calls tools as attributes, and checks what must hold of every reply to a model."""

    def __init__(self, *allow, typed=(), engine=None):
        self.toolbox = Workspace(engine or default_engine(), allow, typed).toolbox()

    def __getattr__(self, name):
        return lambda **arguments: checked(self.toolbox.call(name, arguments))


def checked(reply):
    assert list(reply) == ["ok", "tool", "data", "errors", "warnings"]
    assert len(json.dumps(reply, allow_nan=False)) <= MOST_BYTES
    assert json.dumps(reply, ensure_ascii=False).encode()
    assert reply["ok"] == (not reply["errors"])
    assert "internal_error" not in codes(reply)
    return reply


def codes(reply):
    return [error["code"] for error in reply["errors"]]


def data(reply):
    assert reply["ok"], reply["errors"]
    return reply["data"]


def by_load(result):
    return {load["load_id"]: load for load in result["loads"]}


def chain(count, prefix="L", scenarios=0):
    """A pump and a line of loads, of which only the last lacks pressure. Scenario `cutN` fails the Nth pipe."""
    text = '[[nodes]]\nid = "P"\ntype = "pump"\npressure = 4e5\n'
    for n in range(count):
        text += f'[[nodes]]\nid = "{prefix}{n}"\ntype = "load"\nrequired_flow = 1e-5\nmin_flow = 1e-5\n'
        text += f"min_pressure = {5e5 if n == count - 1 else 1e5}\n"
        start = f"{prefix}{n - 1}" if n else "P"
        text += f'[[pipes]]\nid = "p{prefix}{n}"\nfrom = "{start}"\nto = "{prefix}{n}"\n'
        text += "resistance = 1e3\ndiameter = 0.3\n"
    return text + "".join(
        f'[[scenarios]]\nid = "cut{n}"\nfailed = ["p{prefix}{n}"]\n' for n in reversed(range(scenarios))
    )


def without_texts(value):
    """A reply less the texts that stand beside its times."""
    if isinstance(value, dict):
        return {key: without_texts(item) for key, item in value.items() if not key.endswith("_text")}
    return list(map(without_texts, value)) if isinstance(value, list) else value
