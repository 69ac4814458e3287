"""Small networks for the page's tests."""

from fluidgraph_core import load_data


def pump(id, **keys):
    return {"id": id, "type": "pump", "pressure": 400e3, **keys}


def consumer(id, flow=0.001, **keys):
    return {"id": id, "type": "load", "required_flow": flow, "min_flow": flow / 2, "min_pressure": 300e3, **keys}


def pipe(id, start, end, resistance=1e9):
    return {"id": id, "from": start, "to": end, "resistance": resistance, "diameter": 0.05}


def row_of_loads(count):
    """P, L1, L2 and so on from west to east, with Pipe1 leading to L1."""
    ids = ["P", *(f"L{n}" for n in range(1, count + 1))]
    nodes = [pump("P", x=0, y=0), *(consumer(id, x=n, y=0) for n, id in enumerate(ids) if n)]
    pipes = [pipe(f"Pipe{n}", ids[n - 1], ids[n], 1e6) for n in range(1, count + 1)]
    return load_data({"nodes": nodes, "pipes": pipes})
