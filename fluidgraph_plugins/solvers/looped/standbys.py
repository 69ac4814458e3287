"""Which standby may cover which duty, and how it then runs."""

from attrs import evolve

from fluidgraph_core import Link, Network
from fluidgraph_plugins.outages import commands_of


class Standbys:
    """All are element numbers. `pairs` are (standby, duty), and `elements` those of either kind."""

    def __init__(self, network: Network) -> None:
        self.spares = network.instant.standbys
        pairs = [(spare, network.find(name)) for spare in self.spares for name in network.elements[spare].standby_for]
        self._commanded = {network.graph.target(command.link) for command in commands_of(network)} if pairs else set()
        self._commanded |= {duty for _spare, duty in pairs if duty < len(network.links) and network.links[duty].pattern}
        # Where standbys are too few, a duty that merely stands by itself comes last.
        self.pairs = sorted(dict.fromkeys(pairs), key=lambda pair: (pair[1] in self.spares, pair[1]))
        self.duties = {duty for _spare, duty in pairs}
        self.elements = sorted(self.duties.union(self.spares))
        written = network
        while earlier := written.change.base if written.change else written.origin:
            written = earlier
        self._written = {duty: written.elements[duty] for duty in self.duties}
        self.stopped = {
            duty
            for duty in self.duties - self._commanded
            if network.elements[duty].state == "closed" and self._written[duty].state == "open"
        }
        """The duties that a scenario has closed by setting their state."""

    def following(self, spare: Link, duty: int, now: Link) -> Link | None:
        """The standby as it runs for a duty that stands as `now`, or None if the duty's controls have it off."""
        running = evolve(spare, state="open", speed=spare.speed or 1.0)
        if duty not in self._commanded:
            return running
        if not now.is_on:
            return None
        written = self._written[duty]
        names = ("speed", "setting", "regulating") if now.type == spare.type and isinstance(written, Link) else ()
        return evolve(
            running, **{key: getattr(now, key) for key in names if getattr(now, key) != getattr(written, key)}
        )
