"""Where a result goes, and in what form."""

import os
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from typing import Any

import click
from attrs import asdict, evolve, field, frozen

from fluidgraph_core import Diagnostic, Network, Renderer, RenderOptions, Writer
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import encoded, inputs, write_file, write_stdout
from fluidgraph_plugins.cli.messages import pen_for, print_json, show_diagnostics, verdict
from fluidgraph_plugins.cli.options import (
    ON_LOAD,
    PATH,
    Decorator,
    bundle,
    current_engine,
    format_option,
    usage_errors,
)
from fluidgraph_plugins.renderers.text.pen import Pen
from fluidgraph_plugins.reporting import Display, Report, report_of
from fluidgraph_plugins.reporting.building import display_for_reading
from fluidgraph_plugins.reporting.display import FLOW_UNITS, PRESSURE_UNITS, Unit, unit_named
from fluidgraph_plugins.writers import format_for, refuse_input, refuse_unwritable, save

__all__ = ["Output", "output_options", "print_json", "show_diagnostics", "verdict", "write_file"]

_BYTES_IN_MEMORY = 2**24


def _file(target: Path | None) -> Path | None:
    return None if target == Path("-") else target


@frozen
class Output:
    format: str | None
    target: Path | None = field(converter=_file)
    pressure_unit: str | None
    flow_unit: str | None
    top: int | None
    table: str | None
    crs: str | None

    def __attrs_post_init__(self) -> None:
        """What cannot be written is refused before the work. A file that exists may yet prove to be an input."""
        if not (self.target and os.path.lexists(self.target)):
            self._check(None)
        click.get_current_context().meta[ON_LOAD] = self._check

    @cached_property
    def renderer(self) -> Renderer | Writer:
        with usage_errors("'--format'" if self.format else "'-o'"):
            return format_for(current_engine(), self.target.suffix if self.target else "", self.format)

    def emit(self, result: object, quietly: bool = False) -> None:
        """`quietly` is for a result whose warnings are all that it shows."""
        engine, options, name = current_engine(), self._options, self.renderer.name
        if name == "csv":  # a bare table, so the rest of its report goes to standard error
            result = report_of(result, options)
        if self.target:
            save(result, self.target, name, engine=engine, inputs=inputs(), **asdict(options))
        elif isinstance(self.renderer, Writer):
            with TemporaryDirectory() as folder:
                save(result, draft := Path(folder, f"result.{name}"), name, engine=engine, **asdict(options))
                write_stdout(draft.read_bytes())
        elif name == "text":  # which follows the terminal's encoding; the other formats are UTF-8 wherever they go
            write_stdout(engine.render(result, name, options))
        else:
            _print_whole(engine.pieces(result, name, options))
        if not quietly and (self.target or name == "csv" or not (sys.stdout.isatty() and sys.stderr.isatty())):
            self._tell(result)

    def restated(self, diagnostics: Iterable[Diagnostic], network: Network | None) -> list[Diagnostic]:
        return _restated(diagnostics, Display.of(self._options, network.fluid.density if network else None))

    @property
    def _options(self) -> RenderOptions:
        pen = Pen() if self.target else pen_for(sys.stdout)
        return RenderOptions(self.pressure_unit, self.flow_unit, self.top, self.table, pen.width, pen.color, self.crs)

    def _check(self, network: Network | None) -> None:
        if self.target:
            refuse_input(self.target, inputs())
            refuse_unwritable(self.target)
        if isinstance(self.renderer, Writer):
            if not self.target and sys.stdout.isatty():
                raise click.UsageError(_("This format is a file. Name it with -o."))
            self.renderer.check(network, self._options)

    def _tell(self, result: Any) -> None:
        """Put on standard error what the reader of a file or a pipe might not see."""
        if isinstance(result, Report):
            for text in (result.conclusion, *result.assumptions):
                click.echo("\n".join(pen_for(sys.stderr).paragraph(text)), err=True)
        # A report can be dear to make, so it is made again only for a result that has no warnings of its own.
        warnings = (result if hasattr(result, "warnings") else report_of(result, self._options)).warnings
        if isinstance(result, Report):
            display = result.display
        elif warnings and self.renderer.name in ("text", "html"):  # which are in the units of their input
            display = display_for_reading(result, self._options)
        else:
            display = Display.of(self._options)
        show_diagnostics(_restated(warnings, display))


def _restated(diagnostics: Iterable[Diagnostic], display: Display) -> list[Diagnostic]:
    restate = display.restate
    return [
        evolve(d, message=restate(d.message), suggestion=d.suggestion and restate(d.suggestion)) for d in diagnostics
    ]


def _print_whole(pieces: Iterable[str]) -> None:
    """Nothing is printed until all is made, so that a failure never leaves half a document in a pipe."""
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as spool:
        for piece in pieces:
            spool.write(encoded(piece))
        spool.seek(0)
        while block := spool.read(_BYTES_IN_MEMORY):
            write_stdout(block)


def _unit(known: Mapping[str, Unit], ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    with usage_errors():
        return None if name is None else unit_named(name, known)


def _unit_option(flag: str, known: Mapping[str, Unit]) -> Decorator:
    default, *others = known
    help = f"{default}, {', '.join(others)}. Text and HTML follow the input by default; JSON stays SI."
    return click.option(flag, metavar="UNIT", callback=partial(_unit, known), help=help)


output_options = bundle(
    "output",
    Output,
    format_option(),
    click.option("-o", "--output", "target", type=PATH, help="Write to this file instead of standard output."),
    _unit_option("--pressure-unit", PRESSURE_UNITS),
    _unit_option("--flow-unit", FLOW_UNITS),
    click.option("--top", metavar="N", type=click.IntRange(0), help="Show the worst N rows of each table; 0 for all."),
    click.option("--table", metavar="NAME", help="Show one table, such as links or nodes."),
    click.option(
        "--crs", metavar="EPSG:N", help="The system of the network's coordinates, for GeoJSON and GeoPackage."
    ),
)
