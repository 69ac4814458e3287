from collections.abc import Iterator

from fluidgraph_core import Document, Problem, validator
from fluidgraph_core.document import Row
from fluidgraph_core.interpreter import examine, may_hold
from fluidgraph_core.language import _
from fluidgraph_core.suggestions import Names
from fluidgraph_plugins.advice import misnamed


@validator("invalid_hold")
def invalid_hold(document: Document) -> Iterator[Problem]:
    """A pump's `holds` lacks its node or its pressure, names a node that it cannot hold, or is at odds with its speeds.

    ## Why
    The pump's speed could not be worked out. `min_speed` and `max_speed` mean nothing without `holds`, and with it a
    control or a rule may start and stop the pump, but not set its speed.

    ## Example
    ```toml
    fluid.density = 1000
    inline_pumps = [{ id = "B1", from = "J1", to = "L1", curve = [["2 L/s", "30 m"]], holds = { node = "L1" } }]
    ```

    ## Fix
    ```toml
    fluid.density = 1000

    [[inline_pumps]]
    id = "B1"
    from = "J1"
    to = "L1"
    curve = [["2 L/s", "30 m"]]
    holds = { node = "L1", pressure = "5 bar" }
    ```
    """
    pumps = document.elements("inline_pump")
    yield from examine(pumps, lambda pump: _problems(document, pump))
    if holding := {pump.id for pump in pumps if "holds" in pump.values}:
        for command in (row for table in ("controls", "then", "else") for row in document.rows[table]):
            if command.values.get("link") in holding and command.values.get("setting"):
                message = _("'{id}' holds a pressure, which sets its speed.").format(id=command.values["link"])
                yield Problem(message, command.path_of("setting"), _('Write state = "open" to start it.'))


def _problems(document: Document, pump: Row) -> Iterator[Problem]:
    names = {"name": pump.name}
    if not pump.states("holds"):
        for key in ("min_speed", "max_speed"):
            if key in pump.raw:
                message = _("'{name}' has a {key}, but holds no pressure.").format(**names, key=key)
                yield Problem(message, pump.path_of(key), _("Add holds, or state its speed."))
    if (holds := pump.values.get("holds")) is None:
        return
    path = pump.path_of("holds")
    for key in ("node", "pressure"):
        if key not in holds:
            message = _("'{name}' has no {key}.").format(**names, key=f"holds.{key}")
            yield Problem(message, path, _("Add the key '{key}'.").format(key=key), field=key)
    nodes = document.references.nodes
    for key in ("node", "against"):
        if (name := holds.get(key)) and name not in nodes and not may_hold(document, name, "nodes"):
            message = _("The file defines no node '{id}'.").format(id=name)
            yield misnamed(message, (*path, key), None, {"referenced": name}, name=name, known=Names(nodes))
    sensors = [nodes.get(holds[key]) for key in ("node", "against") if key in holds]
    if "node" in holds and None not in sensors and (len({*sensors}) < len(sensors) or all(map(_is_fixed, sensors))):
        message = _("No speed of '{name}' changes the pressure that it is to hold.").format_map(names)
        yield Problem(message, path, _("Name a junction that it feeds, and for a differential another node."))
    if pump.values.get("min_speed", 0.0) > pump.values.get("max_speed", 1.0) and "max_speed" not in pump.faulty:
        message = _("The min_speed of '{name}' is above its max_speed.").format_map(names)
        yield Problem(message, pump.path_of("min_speed"), _("Speeds are relative to the curve's, which is 1."))


def _is_fixed(node: Row | None) -> bool:
    return node is not None and node.type not in ("junction", "load", None)
