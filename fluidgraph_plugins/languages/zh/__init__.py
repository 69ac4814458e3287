"""Simplified Chinese."""

from pathlib import Path

from fluidgraph_core.descriptors import Catalog

catalog = Catalog("zh", "zh", Path(__file__).with_name("fluidgraph.mo"))
