"""What a pump's curve means."""

from fluidgraph_core import Link
from fluidgraph_core.model import Curve


def running_curve(pump: Link, speed: float) -> Curve:
    """The [flow, head] points at some speed. A single duty point stands for three, as in EPANET."""
    points = pump.curve or ()
    if len(points) == 1:
        flow, head = points[0]
        points = ((0.0, 1.33334 * head), (flow, head), (2 * flow, 0.0))
    return points if speed == 1 else tuple((flow * speed, head * speed**2) for flow, head in points)
