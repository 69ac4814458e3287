"""`fluidgraph skills`: copy the skills for language models out of the package."""

from pathlib import Path

import click

from fluidgraph_core import InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import listing
from fluidgraph_plugins import skills


@click.group("skills")
def command() -> None:
    """Install the skills that teach a language model to use FluidGraph and uv."""


@command.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace files that were edited.")
def install(folder: Path, force: bool) -> None:
    """Copy each skill into a folder of its own in DIR. An older copy is updated, and an edited one left as it is."""
    kept: list[Path] = []
    for skill in skills.shipped_skills():
        copy = folder / skill.name
        try:
            edited = skills.install(skill, copy, force)
        except OSError as error:
            message = _("{path} cannot be written: {cause}.").format(path=error.filename or copy, cause=error.strerror)
            raise InputError.of("unwritable_file", message, _("Choose another folder.")) from None
        kept += edited
        if not edited:
            click.echo(copy)
    if kept:
        message = _("These files differ from the shipped ones, so their skills were left as they are: {paths}.")
        suggestion = _("Add --force to replace them, after saving any edits that you want to keep.")
        raise InputError.of("skill_differs", message.format(paths=listing(list(map(str, kept)))), suggestion)
