"""The format-neutral report that each kind of result builds once and that every format draws."""

from fluidgraph_plugins.reporting.building import report_of
from fluidgraph_plugins.reporting.display import Column, Display, Unit, null_text
from fluidgraph_plugins.reporting.lead import Figure, Lead
from fluidgraph_plugins.reporting.model import Report, Section, Table, Tone

__all__ = [
    "Column",
    "Display",
    "Figure",
    "Lead",
    "Report",
    "Section",
    "Table",
    "Tone",
    "Unit",
    "null_text",
    "report_of",
]
