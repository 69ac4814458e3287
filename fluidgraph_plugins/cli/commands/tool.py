import json
from pathlib import Path

import click

from fluidgraph_core import Engine, InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.files import encoded
from fluidgraph_plugins.cli.messages import print_json, show_diagnostics
from fluidgraph_plugins.cli.progress import progress_bar
from fluidgraph_plugins.cli.sandboxing import allow_option
from fluidgraph_plugins.tools.runtime import command_line, progress
from fluidgraph_plugins.tools.runtime.schemas import FORMATS
from fluidgraph_plugins.tools.runtime.toolbox import Envelope, Toolbox
from fluidgraph_plugins.tools.runtime.workspace import Workspace

USAGE_CODES = {"unknown_tool", "invalid_arguments"}


@click.command("tool", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("words", metavar="NAME [ARGUMENTS]...", nargs=-1, type=click.UNPROCESSED)
@allow_option
@click.option("--brief", is_flag=True, help="Keep the reply under 20 kB, as a model gets it.")
@click.option("--list", "listed", is_flag=True, help="List the tools.")
@click.option("--schema", is_flag=True, help="Print the tools' definitions as JSON.")
@click.option("--format", type=click.Choice(list(FORMATS)), help="Whose shape of definition; anthropic by default.")
@click.option("-h", "--help", is_flag=True, help="Show this message, or after NAME that tool's arguments.")
@click.pass_context
def command(
    ctx: click.Context,
    words: tuple[str, ...],
    allow: list[Path],
    brief: bool,
    listed: bool,
    schema: bool,
    format: str | None,
    help: bool,
) -> None:
    """Call one of the tools for language models and print its reply as JSON."""
    engine: Engine = ctx.obj
    toolbox = Workspace(engine).toolbox()
    if help:
        tool = toolbox.tools.get(words[0]) if words else None
        click.echo(command_line.help_for(tool) if tool else ctx.get_help())
    elif bool(words) + listed + schema != 1 or (format and not schema):
        raise click.UsageError(_("Give the name of a tool, or --list, or --schema with an optional --format."))
    elif words:
        envelope = _call(toolbox, words, allow, brief)
        print_json(envelope)
        codes = {error["code"] for error in envelope["errors"]}
        ctx.exit(2 if codes & USAGE_CODES else 1 if codes else 0)
    else:
        show_diagnostics(engine.registry.failures("tools", "studies"))
        if schema:
            lines = (json.dumps(each, ensure_ascii=False) for each in toolbox.schemas(format or "anthropic"))
            click.echo(encoded("[\n" + ",\n".join(lines) + "\n]"))
        else:
            click.echo(command_line.overview(toolbox.tools.values()))


def _call(toolbox: Toolbox, words: tuple[str, ...], allow: list[Path], brief: bool) -> Envelope:
    name, *rest = words
    try:
        arguments = command_line.arguments_from(toolbox.find(name), rest)
    except InputError as error:
        return toolbox.failure(name, error)
    given = (item for value in arguments.values() for item in (value if isinstance(value, tuple) else [value]))
    typed = [Path(value) for value in given if isinstance(value, str)]
    workspace = Workspace(toolbox.context.engine, allow, typed, whole=not brief)
    with progress_bar(name) as report, progress.reported_to(report):
        return workspace.toolbox().call(name, arguments)
