"""Where a result goes, and in what form."""

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click
from attrs import field, frozen

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import encoded, write_file, write_stdout
from fluidgraph_plugins.cli.messages import pen_for, print_json, show_diagnostics, verdict
from fluidgraph_plugins.cli.options import PATH, Decorator, bundle, current_engine, format_option, usage_errors
from fluidgraph_plugins.renderers.text.pen import Pen
from fluidgraph_plugins.reporting.display import FLOW_UNITS, PRESSURE_UNITS, Unit, unit_named

__all__ = ["Output", "output_options", "print_json", "show_diagnostics", "verdict", "write_file"]

_OFFICE_SUFFIXES = (".docx", ".pdf", ".xls", ".xlsx")
"""Any other unknown suffix gets text; under these, no program would open it."""


@frozen
class Output:
    format: str | None
    target: Path | None
    pressure_unit: str
    flow_unit: str
    top: int | None
    table: str | None
    renderer: Renderer = field(init=False)
    """Found at once, so that a wrong format is refused before the work and not after it."""

    @renderer.default
    def _chosen_renderer(self) -> Any:
        registry, suffix = current_engine().registry, self.target.suffix.lower() if self.target else None
        claimed = {known: name for name, found in registry.collect("renderers").items() for known in found.suffixes}
        if not self.format and suffix in _OFFICE_SUFFIXES and suffix not in claimed:
            raise click.UsageError(
                _("No format writes {suffix}. Use .csv for Excel, or .html to print.").format(suffix=suffix)
            )
        with usage_errors("'--format'"):
            return registry.get("renderers", self.format or claimed.get(suffix, "text"))

    def emit(self, result: object) -> None:
        target = None if self.target == Path("-") else self.target
        pen = Pen() if target else pen_for(sys.stdout)
        options = RenderOptions(self.pressure_unit, self.flow_unit, self.top, self.table, pen.width, pen.color)
        text = self.renderer.render(result, options)
        if target:
            write_file(target, text)
        else:
            # Text follows the terminal's encoding. The other formats are UTF-8 wherever they go.
            write_stdout(text if self.renderer.name == "text" else encoded(text))


def _unit(known: Mapping[str, Unit], ctx: click.Context, param: click.Parameter, name: str) -> str:
    with usage_errors():
        return unit_named(name, known)


def _unit_option(flag: str, known: Mapping[str, Unit]) -> Decorator:
    default, *others = known
    help = f"{default} (the default), {', '.join(others)}. JSON stays SI."
    return click.option(flag, metavar="UNIT", default=default, callback=partial(_unit, known), help=help)


output_options = bundle(
    "output",
    Output,
    format_option(),
    click.option("-o", "--output", "target", type=PATH, help="Write to this file instead of standard output."),
    _unit_option("--pressure-unit", PRESSURE_UNITS),
    _unit_option("--flow-unit", FLOW_UNITS),
    click.option("--top", metavar="N", type=click.IntRange(0), help="Show the worst N rows of each table; 0 for all."),
    click.option("--table", metavar="NAME", help="Show one table, such as links or nodes."),
)
