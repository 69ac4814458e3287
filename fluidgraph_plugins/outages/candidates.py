"""Which elements are worth failing."""

import numpy as np

from fluidgraph_core import Network, Situation
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.model import Action, Control, commanded


def commands_of(network: Network) -> list[Control | Action]:
    return [*network.controls, *(action for rule in network.rules for action in rule.then + rule.otherwise)]


def candidates_of(situation: Situation, in_service: Flags) -> Ints:
    """The links and sources that are in service, or that a control, a rule, a speed pattern or a duty can bring in."""
    network, flags = situation.network, in_service.copy()
    flags[network.instant.standbys] = True
    for command in commands_of(network):
        element = network.graph.target(command.link)
        if element >= len(network.links):
            flags[element] |= command.state == "open"
        elif not flags[element]:
            flags[element] = commanded(network.instant.links[element], command).is_on
    factors = {pattern.id: pattern.factors for pattern in network.patterns}
    for pump in network.instant.links_by_type.get("inline_pump", ()):
        flags[pump] |= any(factors.get(network.links[pump].pattern or "", ()))
    flags[situation.out_of_service] = False
    return np.flatnonzero(flags)
