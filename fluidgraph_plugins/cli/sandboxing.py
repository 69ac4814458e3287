"""The option with which a person lets a model read files."""

from pathlib import Path

import click

from fluidgraph_core.language import _


def _folders(ctx: click.Context, param: click.Parameter, names: tuple[str, ...]) -> list[Path]:
    if "" in names:  # as from an unset variable; it would allow the working folder
        raise click.BadParameter(_("The folder's name is empty."))
    # An MCP client starts its servers with no shell to expand "~".
    kind = click.Path(exists=True, file_okay=False)
    return [Path(str(kind(Path(name).expanduser(), param, ctx))) for name in names]


allow_option = click.option(
    "--allow",
    metavar="DIR",
    multiple=True,
    callback=_folders,
    help="Let the tools read the network and result files in this folder and below it. Repeatable.",
)
