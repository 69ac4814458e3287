"""The commonest what-if, a pipe or a demand resized, which no built-in validator could object to."""

from typing import Any

from fluidgraph_core.document import TABLE_OF_TYPE, Schema
from fluidgraph_core.model.elements import Node, Scenario
from fluidgraph_core.model.network import Network

_SIZES = {
    "pipe": ("diameter", "length", "resistance", "hazen_williams", "roughness", "manning", "minor_loss"),
    "valve": ("resistance", "minor_loss"),
    "junction": ("demand", "required_flow"),
    "load": ("required_flow",),
}
"""By type of element: the keys that, once stated, have only their own range to keep, and a load's `min_flow`."""
_MOST_FACTOR = 4.0
"""A slip of the unit makes a greater change than this."""


def only_resizes(schema: Schema, network: Network, scenario: Scenario) -> bool:
    """Checking an excerpt would take longer than solving a network of a thousand links."""
    if any(type(listed) is not tuple or listed for listed in (scenario.failed, scenario.closed, scenario.opened)):
        return False
    return type(scenario.set) is dict and all(
        type(name) is str
        and type(values) is dict
        and len(numbers := network.graph.matches(name)) == 1
        and all(_is_resized(schema, network, numbers[0], key, value) for key, value in values.items())
        for name, values in scenario.set.items()
    )


def _is_resized(schema: Schema, network: Network, number: int, key: str, value: Any) -> bool:
    element = network.elements[number]
    if type(value) is not float or key not in _SIZES.get(element.type, ()):
        return False
    before = getattr(element, key)
    if isinstance(element, Node):
        if value < (element.min_flow or 0.0):
            return False
        before = network.instant.demand.item(number - len(network.links)) if key == "required_flow" else before
    in_range = schema.keys(TABLE_OF_TYPE[element.type], element.type)[key].admits(value)
    return in_range and before is not None and 0 < before / _MOST_FACTOR <= value <= before * _MOST_FACTOR
