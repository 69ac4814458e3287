"""`fluidgraph check`."""

from collections.abc import Sequence
from difflib import unified_diff
from functools import partial
from pathlib import Path

import click
from attrs import evolve
from click.core import ParameterSource

from fluidgraph_core import Diagnostic, Document, InputError
from fluidgraph_core.language import _
from fluidgraph_core.options import LoadOptions
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.audit import AuditResult
from fluidgraph_plugins.audit.fixing import Fix, fix_for
from fluidgraph_plugins.audit.result import settings_notes
from fluidgraph_plugins.audit.review import Review
from fluidgraph_plugins.cli.files import encoded, inputs, note_input, write_file, write_stdout
from fluidgraph_plugins.cli.messages import verdict
from fluidgraph_plugins.cli.options import PATH, Reading, current_engine, format_option, reading_options
from fluidgraph_plugins.cli.reviewing import counts_of, exit_for, network_files, review_file, review_options, show
from fluidgraph_plugins.renderers.json import json_text
from fluidgraph_plugins.reporting.terminal import printable
from fluidgraph_plugins.writers import refuse_input

_FORMATS = {"": "text", ".txt": "text", ".json": "json", ".sarif": "sarif"}


@click.command("check")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@reading_options
@format_option("text", "json", "github", "sarif")
@review_options
@click.option("--fix", is_flag=True, help="Mend the slips that can be mended in only one way. No value is changed.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@click.option("-o", "--output", "target", type=PATH, default="-", help="Write to this file instead of standard output.")
def command(
    paths: tuple[Path, ...],
    reading: Reading,
    format: str,
    config: Path | None,
    strict: bool,
    fix: bool,
    diff: bool,
    target: Path,
) -> None:
    """Report every mistake in network files, or in the folders that hold them, without solving them."""
    files, file = network_files(paths), None if target == Path("-") else target
    is_named = click.get_current_context().get_parameter_source("format") is ParameterSource.COMMANDLINE
    if file:
        refuse_input(file, inputs())
    if not is_named and target.suffix.lower() not in _FORMATS:
        raise click.BadParameter(_("End the name in .txt or .json, or name a format with --format."), param_hint="'-o'")
    format = format if is_named else _FORMATS[target.suffix.lower()]
    if diff and (file or format != "text"):
        raise click.UsageError(_("--diff prints the changes, so it takes neither --format nor -o."))
    fixes = (
        [*filter(None, (fix_for(path, partial(_as_if, path, reading, config)) for path in files))]
        if fix or diff
        else []
    )
    for each in fixes:
        _show_diff(each) if diff else each.write()
        said = _("{file}: {count} to mend with --fix.") if diff else _("{file}: {count} mended.")
        click.echo(printable(said.format(file=each.path, count=each.count)), err=True)
    result = AuditResult([_reviewed(path, reading, config) for path in files], engine=current_engine())
    if diff:
        click.echo("\n".join(map(printable, map(_summary, result.reviews))), err=True)
    elif format == "text":
        show(result.findings, map(_summary, result.reviews), file)
    else:
        data = verdict(result.findings) | ({"settings": result.settings} if result.settings else {})
        text = json_text(data) if format == "json" else result.render(format)
        write_file(file, text) if file else write_stdout(encoded(text))
    exit_for(result, strict)


def _reviewed(path: Path, reading: Reading, config: Path | None) -> Review:
    review = review_file(path, reading.read, config, file_only=True)
    try:
        if review.is_valid and reading.at is not None:  # only a built network can tell whether a time is one
            reading.load(path)
    except InputError as error:
        return evolve(review, findings=[*error.errors, *review.findings], is_valid=False)
    return review


def _as_if(path: Path, reading: Reading, config: Path | None, content: Path) -> Sequence[Diagnostic]:
    def read(_path: Path) -> Document:
        options = reading.options | LoadOptions(guard=lambda opened: content if opened == path else note_input(opened))
        return current_engine().read(path, **options)

    return review_file(path, read, config, file_only=True).findings


def _show_diff(fix: Fix) -> None:
    before, after = (side.decode(errors="backslashreplace").splitlines() for side in (fix.before, fix.after))
    click.echo("\n".join(map(printable, unified_diff(before, after, str(fix.path), str(fix.path), lineterm=""))))


def _summary(review: Review) -> str:
    counts = counts_of(review)
    if counts["errors"]:
        text = _("{file} is not valid. Errors: {errors}. Warnings: {warnings}.")
    else:
        text = _("{file} is valid. Warnings: {warnings}.") if counts["warnings"] else _("{file} is valid.")
    return sentences([text.format(**counts), *settings_notes(review)])
