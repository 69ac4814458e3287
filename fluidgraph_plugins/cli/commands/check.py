"""`fluidgraph check`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path

import click
from click.core import ParameterSource

from fluidgraph_core import Diagnostic, InputError
from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.cli.files import encoded, inputs, note_input, write_file
from fluidgraph_plugins.cli.messages import print_json, show_diagnostics, verdict
from fluidgraph_plugins.cli.options import PATH, STRICT_EXIT, Reading, current_engine, format_option, reading_options
from fluidgraph_plugins.reporting.terminal import printable
from fluidgraph_plugins.writers import refuse_input

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


@click.command("check")
@click.argument("paths", metavar="FILE...", type=PATH, nargs=-1, required=True)
@reading_options
@format_option("text", "json", "github")
@click.option("--strict", is_flag=True, help="Exit with status 3 if there are warnings.")
@click.option("-o", "--output", "target", type=PATH, default="-", help="Write to this file instead of standard output.")
def command(paths: tuple[Path, ...], reading: Reading, format: str, strict: bool, target: Path) -> None:
    """Report every mistake in network files, without solving them."""
    format = "json" if format == "text" and target.suffix.lower() == ".json" else format
    found = {path: _diagnostics(note_input(path), reading) for path in paths}
    is_named = click.get_current_context().get_parameter_source("format") is ParameterSource.COMMANDLINE
    if not is_named and target.suffix.lower() not in ("", ".txt", ".json"):
        refuse_input(target, inputs())
        raise click.BadParameter(_("End the name in .txt or .json, or name a format with --format."), param_hint="'-o'")
    diagnostics = _without_repeats([diagnostic for own in found.values() for diagnostic in own])
    with nullcontext() if target == Path("-") else _printing_to(target):
        if format == "json":
            print_json(verdict(diagnostics))
        elif format == "github":
            click.echo(encoded("".join(map(_annotation, diagnostics))), nl=False)
        else:
            show_diagnostics(diagnostics, err=False)
            click.echo("\n" * bool(diagnostics) + "\n".join(_summary(path, own) for path, own in found.items()))
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise SystemExit(1)
    if strict and diagnostics:
        raise SystemExit(STRICT_EXIT)


@contextmanager
def _printing_to(target: Path) -> Iterator[None]:
    printed = BytesIO()
    with TextIOWrapper(printed, "utf-8", "backslashreplace", write_through=True) as stream, redirect_stdout(stream):
        yield
        write_file(target, printed.getvalue().decode())


def _diagnostics(path: Path, reading: Reading) -> tuple[Diagnostic, ...]:
    try:
        if reading.at is not None:  # only a built network can tell whether a time is one
            return reading.load(path).warnings
        return current_engine().check(reading.read(path))
    except InputError as error:
        return error.diagnostics


def _without_repeats(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """A broken plugin, or a file that several import, is reported once."""
    return list({(d.code, d.file, d.location, d.line, d.column, d.message): d for d in diagnostics}.values())


def _summary(path: Path, diagnostics: Sequence[Diagnostic]) -> str:
    errors, warnings = ([d for d in diagnostics if d.severity == kind] for kind in ("error", "warning"))
    if errors:
        text = _("{file} is not valid. Errors: {errors}. Warnings: {warnings}.")
    else:
        text = _("{file} is valid. Warnings: {warnings}.") if warnings else _("{file} is valid.")
    return printable(text.format(file=path, errors=_count(errors), warnings=_count(warnings)))


def _count(diagnostics: Sequence[Diagnostic]) -> str:
    """With those that a summary stands for."""
    count = sum(d.context.get("omitted", 1) for d in diagnostics)
    return str(count) if all(d.context.get("count_is_exact", True) for d in diagnostics) else f"{count}+"


def _annotation(diagnostic: Diagnostic) -> str:
    """A workflow command of GitHub Actions, which shows the diagnostic on its line of a pull request."""
    given = {"file": diagnostic.file, "line": diagnostic.line, "col": diagnostic.column, "title": diagnostic.code}
    properties = ",".join(f"{name}={_escaped(str(value), _IN_PROPERTY)}" for name, value in given.items() if value)
    text = _escaped(sentences([diagnostic.message, diagnostic.suggestion]), _IN_MESSAGE)
    return f"::{diagnostic.severity} {properties}::{text}\n"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return printable(text.translate(str.maketrans(escapes)))
