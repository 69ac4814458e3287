"""Where a result goes, and in what form."""

import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click
from attrs import field, frozen

from fluidgraph_core import Renderer, RenderOptions
from fluidgraph_plugins.cli.files import encoded, write_file
from fluidgraph_plugins.cli.messages import pen_for, print_json, show_diagnostics, verdict
from fluidgraph_plugins.cli.options import PATH, Decorator, bundle, current_engine, format_option, usage_errors
from fluidgraph_plugins.renderers.text.pen import Pen
from fluidgraph_plugins.reporting.display import FLOW_UNITS, PRESSURE_UNITS, Unit, unit_named

__all__ = ["Output", "output_options", "print_json", "show_diagnostics", "verdict", "write_file"]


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
        by_suffix = (name for name, renderer in registry.collect("renderers").items() if suffix in renderer.suffixes)
        with usage_errors("'--format'"):
            return registry.get("renderers", self.format or next(by_suffix, "text"))

    def emit(self, result: object) -> None:
        target = None if self.target == Path("-") else self.target
        pen = Pen() if target else pen_for(sys.stdout)
        options = RenderOptions(self.pressure_unit, self.flow_unit, self.top, self.table, pen.width, pen.color)
        text = self.renderer.render(result, options)
        if target:
            write_file(target, text)
        else:
            # Text follows the terminal's encoding. The other formats are UTF-8 wherever they go.
            click.echo(text if self.renderer.name == "text" else encoded(text), nl=False)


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
