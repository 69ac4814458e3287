"""Which pipes of a closed circuit carry water to its loads, and which carry it back."""

from collections import defaultdict, deque

from fluidgraph_core import AnalysisResult
from fluidgraph_plugins.renderers.html.graph import Graph


def sides_of(result: AnalysisResult, graph: Graph) -> list[str] | None:
    """By link: `supply`, `return` or nothing. None for a network that has no exchanger.

    Return water runs from the loads to the plant units, or to the pumps where none is marked.
    """
    loads = [link for link, glyph in enumerate(graph.glyphs) if glyph == "exchanger"]
    if not loads:
        return None
    divider = "plant" if "plant" in graph.glyphs else "inline_pump"
    flows = [link.flow or 0.0 for link in result.links]
    ends = [pair[::-1] if flow < 0 else pair for pair, flow in zip(graph.ends, flows, strict=True)]
    piping = [link for link, glyph in enumerate(graph.glyphs) if glyph not in ("exchanger", divider)]
    at_node = defaultdict(list)
    for link in piping:
        for node in ends[link]:
            at_node[node].append(link)

    # Each node belongs to the side of the nearest inlet or outlet, so a decoupler joins two sides and merges none.
    sides = {ends[link][end]: side for link in loads for end, side in enumerate(("supply", "return"))}
    for link, glyph in enumerate(graph.glyphs):
        if glyph == "plant":
            sides = dict(zip(ends[link], ("return", "supply"), strict=True)) | sides
    waiting = deque(sides)
    while waiting:
        node = waiting.popleft()
        for other in (other for link in at_node[node] for other in ends[link] if other not in sides):
            sides[other] = sides[node]
            waiting.append(other)
    return ["" if glyph == "exchanger" else sides.get(ends[link][0], "") for link, glyph in enumerate(graph.glyphs)]
