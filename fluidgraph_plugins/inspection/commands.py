"""What controls and rules tell links to do."""

from collections.abc import Iterator

from fluidgraph_core import Network
from fluidgraph_core.diagnostics import KeyPath
from fluidgraph_core.model import Action, Control


def commands_of(network: Network) -> Iterator[tuple[KeyPath, Control | Action]]:
    yield from ((("controls", row), control) for row, control in enumerate(network.controls))
    for row, rule in enumerate(network.rules):
        for key, actions in (("then", rule.then), ("else", rule.otherwise)):
            yield from ((("rules", row, key, place), action) for place, action in enumerate(actions))


def stops(network: Network, command: Control | Action) -> bool:
    """Whether it closes its link or source, or stops its pump."""
    is_pump = network.elements[network.graph.target(command.link)].type == "inline_pump"
    return command.state == "closed" or (is_pump and command.setting == 0)
