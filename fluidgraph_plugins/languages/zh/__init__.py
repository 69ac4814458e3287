"""Simplified Chinese."""

from pathlib import Path

from fluidgraph_core import Catalog

catalog = Catalog("zh", "zh", Path(__file__).with_name("fluidgraph.mo"))
