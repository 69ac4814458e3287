"""The present state and the timed actions that a result rests on, as it states them."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from fluidgraph_core import Situation
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins.reporting.changes import changes_text

_MOST_NAMED = 50


@frozen
class Given:
    now: Mapping[str, Mapping[str, Any]]
    assumed_tanks: tuple[str, ...]
    """Those whose levels were not given with the rest of the present state."""
    actions: tuple[str, ...]
    link_types: Mapping[str, str]

    @classmethod
    def of(cls, situation: Situation) -> "Given":
        network, now = situation.network, situation.now
        nodes = enumerate(network.nodes if now else (), len(network.links))
        return cls(
            {network.graph.references[element]: dict(values) for element, values in now.items()},
            tuple(node.id for element, node in nodes if node.stores and "level" not in now.get(element, ())),
            situation.actions,
            {link.id: link.type for element, link in enumerate(network.links if now else ()) if element in now},
        )

    def __bool__(self) -> bool:
        return bool(self.now or self.actions)

    def assumptions(self) -> Iterator[str]:
        if values := changes_text(self.now, lambda: self.link_types):
            yield _("Given for the start: {values}. All else stands as normal running has it then.").format(
                values=listing(values, _MOST_NAMED)
            )
        if self.assumed_tanks:
            yield _("Tanks whose levels are assumed: {tanks}.").format(tanks=listing(self.assumed_tanks, _MOST_NAMED))
        if self.actions:
            yield _("Actions: {actions}.").format(actions=listing(self.actions, _MOST_NAMED))

    def to_dict(self) -> dict[str, Any]:
        return {"now": dict(self.now), "assumed_tanks": list(self.assumed_tanks), "actions": list(self.actions)}
