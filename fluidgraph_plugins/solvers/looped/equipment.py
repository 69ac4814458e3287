"""The tables of devices and pressure controls."""

import math

import numpy as np

from fluidgraph_core import Link, Network
from fluidgraph_core.model import Control, Curve, commanded, pressure_controls
from fluidgraph_core.units import GRAVITY
from fluidgraph_plugins.pump_curves import running_curve
from fluidgraph_plugins.solvers.looped.friction import CFS, FOOT, laws_of
from fluidgraph_plugins.solvers.looped.kernels import records as r

_REGULATORS = {"prv": r.PRV, "psv": r.PSV, "fcv": r.FCV, "pbv": r.PBV}
_OWN_LAW = {"inline_pump", "gpv"}
_WATER_POWER = 8.814 * FOOT * CFS / 745.7
"""Metres of lift times m³/s for each watt, with EPANET's constants."""


class Equipment:
    """Devices are the links in `links`, then one for each of the sources in `limited`."""

    def __init__(self, network: Network) -> None:
        instant, index = network.instant, network.graph.link_index
        self.controls: list[Control] = pressure_controls(network)
        special = ~(instant.forward & instant.backward)
        special[[index[control.link] for control in self.controls]] = True
        special |= np.array(
            [k.type in _OWN_LAW or (k.type in _REGULATORS and k.regulating) for k in instant.links], bool
        )
        self.links: list[int] = np.flatnonzero(special).tolist()
        self.limited: list[int] = [node for node in instant.sources.tolist() if network.nodes[node].supply_limit]

        self.variant_links: list[Link | None] = [instant.links[link] for link in self.links]
        self.variant_links += [None] * len(self.limited)
        known = {link: variant for variant, link in enumerate(self.variant_links) if self.controls and link}
        self.targets: list[tuple[int, int]] = []
        """By control: the device that it acts on, and the variant that it makes of it."""
        for control in self.controls:
            link = instant.links[index[control.link]]
            outcome = commanded(link, control)
            if known.setdefault(outcome, len(self.variant_links)) == len(self.variant_links):
                self.variant_links.append(outcome)
            self.targets.append((known[link], known[outcome]))

        self._points: list[tuple[float, float]] = []
        self.variants = np.zeros(len(self.variant_links), r.VARIANT)
        described = [(variant, link) for variant, link in enumerate(self.variant_links) if link]
        laws = laws_of(network, [link for _, link in described])
        for (variant, link), law in zip(described, laws, strict=True):
            self._describe(network, self.variants[variant], link, law)
        for row, node in zip(self.variants[len(self.links) :], self.limited, strict=False):
            row["kind"], row["setting"] = r.SUPPLY_LIMIT, network.nodes[node].supply_limit
            row["forward"] = row["backward"] = True
        self.points = np.array(self._points, float).reshape(-1, 2)

    def _describe(self, network: Network, row: r.Record, link: Link, law: r.Record) -> None:
        instant = network.instant
        number = network.graph.link_index[link.id]
        kind = _REGULATORS.get(link.type, r.PASSIVE) if link.regulating else r.PASSIVE
        row["forward"], row["backward"] = (
            instant.forward[number],
            instant.backward[number] and kind not in (r.PRV, r.PSV),
        )
        row["closed"] = not link.is_on or law["closed"] or not (row["forward"] or row["backward"])
        row["quadratic"] = law["quadratic"]
        if link.type == "inline_pump":
            kind = self._pump(row, link, instant.weight) if link.speed > 0 else r.PASSIVE
        elif link.type == "gpv" and link.curve:
            kind = r.GPV
            self._add_curve(row, link.curve if len(link.curve) > 1 else ((0.0, 0.0), *link.curve))
        elif kind == r.FCV:
            row["setting"] = link.setting
        elif kind != r.PASSIVE and link.setting is not None:
            held = {r.PRV: link.end, r.PSV: link.start}.get(kind)
            floor = instant.elevation[network.graph.node_index[held]] if held else 0.0
            row["setting"] = floor + link.setting / instant.weight
            kind = r.PASSIVE if kind == r.PBV and link.setting == 0 else kind
        row["kind"] = kind

    def _pump(self, row: r.Record, pump: Link, weight: float) -> int:
        speed = pump.speed
        if not pump.curve:
            specific_gravity = weight / (1000 * GRAVITY)
            row["coefficient"] = _WATER_POWER * (pump.power or 0.0) / specific_gravity * speed**3
            row["nominal_flow"] = row["coefficient"] / 50.0
            return r.POWER_PUMP
        curve = running_curve(pump)
        row["setting"], row["nominal_flow"] = curve[0][1], (curve[0][0] + curve[-1][0]) / 2
        if len(curve) != 3 or curve[0][0] != 0:
            self._add_curve(row, curve)
            return r.CURVE_PUMP
        (_, shut_off), (flow, head), (high_flow, low_head) = curve
        row["exponent"] = math.log((shut_off - low_head) / (shut_off - head)) / math.log(high_flow / flow)
        row["coefficient"], row["nominal_flow"] = (shut_off - head) / flow ** row["exponent"], flow
        return r.FITTED_PUMP

    def _add_curve(self, row: r.Record, curve: Curve) -> None:
        row["first"], row["last"] = len(self._points), len(self._points) + len(curve)
        self._points += curve
