"""`fluidgraph convert`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fluidgraph_core import Engine
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import write_stdout
from fluidgraph_plugins.cli.messages import show_diagnostics
from fluidgraph_plugins.cli.options import PATH, NetworkFile, network_options, typed_id, usage_errors, what_if_options
from fluidgraph_plugins.readers import convert
from fluidgraph_plugins.what_ifs import Changes, what_if
from fluidgraph_plugins.writers import format_for, save


@click.command("convert")
@network_options
@click.option("-s", "--scenario", metavar="ID", type=typed_id, help="A scenario to build into the .inp file.")
@what_if_options
@click.option("--format", metavar="FORMAT", help="toml or inp. By default the suffix of -o decides, or else toml.")
@click.option("-o", "--output", "target", type=PATH, default="-", help="Write to this file instead of standard output.")
@click.pass_obj
def command(
    engine: Engine,
    source: NetworkFile,
    scenario: str | None,
    fail: tuple[str, ...],
    opened: tuple[str, ...],
    changes: Changes,
    format: str | None,
    target: Path,
) -> None:
    """Write a network as a TOML or an EPANET file that gives the same results."""
    if source.reading.at is not None:
        raise click.BadParameter(_("The output keeps every period. Pick one when you analyse it."), param_hint="'--at'")
    with usage_errors("'--format'" if format else "'-o'"):
        name = format_for(engine, target.suffix, format or (None if target.suffix else "toml"), "network").name
    conversion = convert(
        source.path, what_if(scenario, opened, changes), fail=fail, engine=engine, **source.reading.options
    )
    if target == Path("-"):
        with TemporaryDirectory() as folder:
            save(conversion, draft := Path(folder, "network"), name)
            write_stdout(draft.read_bytes())
    else:
        save(conversion, target, name)
    show_diagnostics(conversion.warnings)
