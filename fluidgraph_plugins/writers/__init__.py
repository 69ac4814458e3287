"""Formats that are files and not text, one module or package for each, and the way to save in any format."""

from fluidgraph_plugins.writers._drafts import drafting, refuse_input, refuse_unwritable, unwritable_reported
from fluidgraph_plugins.writers._saving import encoded, format_for, save

__all__ = ["drafting", "encoded", "format_for", "refuse_input", "refuse_unwritable", "save", "unwritable_reported"]
