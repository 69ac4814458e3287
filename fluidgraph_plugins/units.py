"""Quantities for a plugin's sentences. Each keeps its value, so that a report can word it in the reader's units."""

from fluidgraph_core.units import kilopascals, litres_per_second, metres, metres_per_second, millimetres

__all__ = ["kilopascals", "litres_per_second", "metres", "metres_per_second", "millimetres"]
