"""Pieces of sentences that several messages share."""

from collections.abc import Iterable, Sequence

from fluidgraph_core.language import _
from fluidgraph_core.messages import Template


def listing(names: Sequence[str], most: int = 10) -> str:
    """Join names, counting those past the first few."""
    shown = Template(_(", ").join(["{}"] * min(len(names), most))).format(*names[:most])
    if len(names) <= most:
        return shown
    return _("{names} and {count} more").format(names=shown, count=len(names) - most)


def sentences(parts: Iterable[str | None]) -> str:
    """Join sentences into a paragraph. Those that end in a full-width stop need no space after them."""
    said = [part for part in parts if part]
    return Template("".join("{}" if part.endswith("。") else "{} " for part in said).rstrip()).format(*said)
