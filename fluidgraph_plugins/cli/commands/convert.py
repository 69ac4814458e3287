"""`fluidgraph convert`."""

from pathlib import Path

import click
from attrs import asdict

from fluidgraph_core import Engine
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import encoded, note_input, write_file
from fluidgraph_plugins.cli.messages import show_diagnostics
from fluidgraph_plugins.cli.options import PATH, NetworkFile, network_options
from fluidgraph_plugins.readers import convert


@click.command("convert")
@network_options
@click.option("-o", "--output", "target", type=PATH, default="-", help="Write to this file instead of standard output.")
@click.pass_obj
def command(engine: Engine, source: NetworkFile, target: Path) -> None:
    """Write an EPANET file as a TOML file that gives the same results."""
    reading = source.reading
    if target.suffix.lower() == ".inp":
        raise click.BadParameter(_("The output is TOML, so its name cannot end in .inp."), param_hint="'-o'")
    if reading.at is not None:
        raise click.BadParameter(_("The output keeps every period. Pick one when you analyse it."), param_hint="'--at'")
    conversion = convert(source.path, engine=engine, guard=note_input, **asdict(reading))
    show_diagnostics(conversion.warnings)
    if target == Path("-"):
        click.echo(encoded(conversion.text), nl=False)
    else:
        write_file(target, conversion.text)
