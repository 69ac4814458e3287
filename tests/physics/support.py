from pathlib import Path

CASES = Path(__file__).parent / "cases"
WEIGHT = 9806.65


def circuit(nodes, **tables):
    """A level circuit with its vessel at the node `R`."""
    vessel = {"id": "R", "type": "expansion_vessel", "pressure": 2e5}
    return {
        "fluid": {"density": 1000.0},
        "nodes": [vessel, *({"id": id, "type": "junction"} for id in nodes)],
        **tables,
    }


def link(id, start, end, **keys):
    return {"id": id, "from": start, "to": end, **keys}


def coil(id, start, end, flow, drop=5e4):
    return link(id, start, end, required_flow=flow, min_flow=0.9 * flow, design_drop=drop)


def by_id(result):
    return {row.link_id: row for row in result.links}


def doubts(holder):
    return {doubt.code: doubt.elements for doubt in holder.doubts}
