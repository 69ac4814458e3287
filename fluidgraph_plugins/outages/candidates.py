"""Which elements are worth failing."""

import numpy as np

from fluidgraph_core import Situation
from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.model import commanded


def candidates_of(situation: Situation, in_service: Flags) -> Ints:
    """The links and sources that are in service, or that a control, a rule or a speed pattern can bring in."""
    network, flags = situation.network, in_service.copy()
    index = network.graph.link_index
    for command in (*network.controls, *(action for rule in network.rules for action in rule.then + rule.otherwise)):
        if command.link in index and not flags[index[command.link]]:
            flags[index[command.link]] = commanded(network.instant.links[index[command.link]], command).is_on
    factors = {pattern.id: pattern.factors for pattern in network.patterns}
    for pump in network.instant.links_by_type.get("inline_pump", ()):
        flags[pump] |= any(factors.get(network.links[pump].pattern or "", ()))
    flags[situation.out_of_service] = False
    return np.flatnonzero(flags)
