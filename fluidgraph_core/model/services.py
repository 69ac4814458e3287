"""Services against a list of loads: which of them a set of lost loads puts out."""

import numpy as np

from fluidgraph_core.arrays import Flags, Ints
from fluidgraph_core.model.network import Network


class Services:
    """`loads` is a whole list of loads. One of a service that is not in it draws nothing, and so lacks nothing."""

    def __init__(self, network: Network, loads: Ints) -> None:
        self.rows = network.services
        self.ids = tuple(service.id for service in self.rows)
        self.places: list[Ints] = []
        """By service: where its loads are in the list."""
        self.spare: Ints = np.zeros(len(self.rows), np.int64)
        """By service: how many of those it can lose."""
        self.covered: Flags = np.zeros(len(loads), bool)
        """By load: whether some service takes its place."""
        if not self.rows:
            return
        graph = network.graph
        elements = np.append(graph.drawing(loads) + len(network.links), graph.exchangers).astype(int).tolist()
        place = {element: index for index, element in enumerate(elements)}
        for index, service in enumerate(self.rows):
            numbers = [network.find(name) for name in service.loads]
            built = [number for number in numbers if not network.elements[number].proposed]
            self.places.append(np.array([place[number] for number in built if number in place], np.int64))
            self.spare[index] = len(built) - service.needed
            self.covered[[place[number] for number in numbers if number in place]] = True

    def __len__(self) -> int:
        return len(self.rows)

    def count(self, loads: Flags) -> Ints:
        """From `[..., load]` to `[..., service]`: how many of its loads are marked."""
        counts = np.zeros((*loads.shape[:-1], len(self)), np.int64)
        for service, places in enumerate(self.places):
            counts[..., service] = loads[..., places].sum(axis=-1)
        return counts

    def out(self, lost: Flags) -> Flags:
        """From `[..., load]` to `[..., service]`."""
        return self.count(lost) > self.spare

    def withstand(self, lost: Flags) -> bool:
        """Whether all these loads can be lost at once: each is spare to a service."""
        return not ((lost & ~self.covered).any() or self.out(lost).any())
