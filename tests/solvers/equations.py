"""The equations of a steady state, written out plainly in EPANET's units, to check a result against."""

import math
from collections import defaultdict

import numpy as np

from fluidgraph_core.model import commanded, pressure_controls

FOOT, CFS = 0.3048, 0.028317
HEAD, FLOW = 1e-4, 1e-7


def violations(network, result):
    """What the result gets wrong: mass balance, head losses, the devices' states and pressure-dependent outflow."""
    weight = 9.80665 * (network.fluid.density or 1000)
    head = {
        row.node_id: None if row.pressure is None else row.pressure / weight + elevation
        for row, elevation in zip(result.nodes, network.instant.elevation, strict=True)
    }
    arriving = defaultdict(float)
    for link, row in zip(network.instant.links, result.links, strict=True):
        arriving[row.start] -= row.flow or 0
        arriving[row.end] += row.flow or 0
        ends = head[row.start], head[row.end]
        controlled = [commanded(link, c) for c in pressure_controls(network) if c.link == link.id]
        if row.state != "failed" and not any(_obeys(network, k, row, *ends, weight) for k in (link, *controlled)):
            yield f"{link.type} {link.id} is {row.state} with flow {row.flow} between heads {ends}"
    loads = {load.load_id: load for load in result.loads}
    for index, (node, row) in enumerate(zip(network.nodes, result.nodes, strict=True)):
        if abs(arriving[node.id] - (row.outflow or 0)) > FLOW:
            yield f"{node.id} receives {arriving[node.id]} and draws {row.outflow}"
        if node.supply_limit and -(row.outflow or 0) > node.supply_limit + FLOW:
            yield f"{node.id} delivers {-row.outflow}, past its limit"
        if row.pressure is not None and row.pressure > network.instant.source_pressure[index] + 1:
            yield f"{node.id} stands above its own pressure"
        if row.pressure is not None and node.type in ("junction", "load") and not _draws(network, node, row, loads):
            yield f"{node.id} draws {row.outflow} at {row.pressure} Pa"


def _draws(network, node, row, loads):
    options, load, weight = network.options, loads.get(node.id), 9.80665 * (network.fluid.density or 1000)

    def by_law(pressure):
        flow = load.flow if load else min(network.instant.demand[network.graph.node_index[node.id]], 0)
        if load and options.demand_model == "pressure":
            span = (options.full_flow_pressure or load.min_pressure) - options.zero_flow_pressure
            flow = (
                load.required_flow
                * min(max(pressure - options.zero_flow_pressure, 0) / span, 1) ** options.demand_exponent
            )
        metres = max(pressure, 0) / weight
        for pipe, other in leaky:
            share = 0.5 if network.nodes[other].type in ("junction", "load") else 1
            flow += (
                share
                * 0.6
                * math.sqrt(64.4 * FOOT * metres)
                * ((pipe.leak_area or 0) + (pipe.leak_expansion or 0) * metres)
            )
        return flow + (node.emitter or 0) * max(pressure, 0) ** options.emitter_exponent

    around = network.graph.neighbours[network.graph.node_index[node.id]]
    leaky = [(network.links[k], other) for k, other in around if network.links[k].leak_area]
    return by_law(row.pressure - 1) - FLOW <= row.outflow <= by_law(row.pressure + 1) + FLOW


def _obeys(network, link, row, up, down, weight):
    index = network.graph.link_index[link.id]
    forward, backward = network.instant.forward[index], network.instant.backward[index]
    kind = link.type if link.regulating or link.type == "gpv" else "valve"
    backward = backward and kind not in ("prv", "psv")
    if link.state == "closed" or link.speed == 0:
        return row.flow is None
    if row.flow is not None and ((row.flow < -FLOW and not backward) or (row.flow > FLOW and not forward)):
        return False
    if up is None or down is None:
        return True
    fall, flow = up - down, row.flow or 0
    loss = _loss(network, link, kind, flow, weight)
    if kind in ("prv", "psv"):
        node = network.nodes[network.graph.node_index[link.end if kind == "prv" else link.start]]
        target = (node.elevation or 0) + link.setting / weight
        beyond = down - target if kind == "prv" else target - up
        if row.state == "closed":
            return beyond > -HEAD or fall < HEAD
        return (
            abs(beyond) < HEAD and fall > loss - HEAD
            if row.state == "active"
            else beyond < HEAD and abs(fall - loss) < HEAD
        )
    if kind == "pbv" and abs(flow) <= FLOW:
        return abs(fall) < link.setting / weight + HEAD or not (forward if fall > 0 else backward)
    if row.state == "closed":
        return not (forward and fall - loss > HEAD) and not (backward and fall - loss < -HEAD)
    if row.state == "active":
        return kind == "fcv" and abs(flow - link.setting) < FLOW and fall > loss - HEAD
    return abs(fall - loss) < HEAD + 1e-7 * abs(loss) and (kind != "fcv" or flow < link.setting + FLOW)


def _loss(network, link, kind, flow, weight):
    if kind == "inline_pump":
        return -_gain(link, flow / link.speed, weight) * link.speed**2
    if kind == "gpv":
        return np.sign(flow) * _extended(link.curve, abs(flow))
    q, k = abs(flow) / CFS, link.minor_loss or 0
    if kind == "tcv":
        k = link.setting
    if kind == "pcv":
        k /= (np.interp(link.setting, *zip((0, 0), *(link.curve or ()), (100, 100), strict=True)) / 100) ** 2
    d, length = (link.diameter or 1) / FOOT, (link.length or 0) / FOOT
    feet = 0.02517 * k * q**2 / d**4
    if link.hazen_williams:
        feet += 4.727 * length * q**1.852 / (link.hazen_williams**1.852 * d**4.871)
    if link.manning:
        feet += length * (4 * link.manning * q / (1.49 * math.pi * d**2)) ** 2 * (d / 4) ** -1.333
    if link.roughness is not None and q:
        speed = q / (math.pi / 4 * d**2)
        reynolds = speed * d * FOOT**2 * network.fluid.density / network.fluid.viscosity
        feet += _friction_factor(reynolds, link.roughness / link.diameter) * length / d * speed**2 / 64.4
    metres = feet * FOOT + (link.resistance or 0) * flow**2 / weight
    return math.copysign(max(metres, link.setting / weight) if kind == "pbv" else metres, flow)


def _friction_factor(reynolds, roughness):
    def turbulent(re):
        return 0.25 / math.log10(roughness / 3.7 + 5.74 / re**0.9) ** 2

    if not 2000 < reynolds < 4000:
        return 64 / reynolds if reynolds <= 2000 else turbulent(reynolds)
    t, slope = reynolds / 2000 - 1, (turbulent(4001) - turbulent(3999)) * 1000
    return (1 - t) ** 2 * ((1 + 2 * t) * 0.032 - t * 0.032) + t**2 * ((3 - 2 * t) * turbulent(4000) + (t - 1) * slope)


def _gain(pump, flow, weight):
    if not pump.curve:
        return 8.814 * FOOT * pump.power * 9806.65 / weight / 745.7 / (flow / CFS) if flow else math.inf
    points = pump.curve
    if len(points) == 1:
        points = [(0, 1.33334 * points[0][1]), points[0], (2 * points[0][0], 0)]
    if len(points) != 3 or points[0][0]:
        return min(_extended(points, flow), points[0][1])
    (_, h0), (q1, h1), (q2, h2) = points
    return h0 - (h0 - h1) * (max(flow, 0) / q1) ** (math.log((h0 - h2) / (h0 - h1)) / math.log(q2 / q1))


def _extended(points, x):
    k = min(max(sum(px < x for px, _ in points), 1), len(points) - 1)
    (x0, y0), (x1, y1) = points[k - 1], points[k]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
