"""What `check` and `audit` share: finding the files, reviewing each, and showing the findings."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from io import BytesIO, TextIOWrapper
from pathlib import Path

import click

from fluidgraph_core import Diagnostic, Document, InputError
from fluidgraph_core.language import _
from fluidgraph_core.plugins import shortened
from fluidgraph_plugins.audit import AuditResult
from fluidgraph_plugins.audit.baseline import Known
from fluidgraph_plugins.audit.review import Review, review
from fluidgraph_plugins.audit.settings_file import OWN_FILE, SHARED_FILE, nearest_settings
from fluidgraph_plugins.cli.files import note_input, write_file
from fluidgraph_plugins.cli.messages import show_diagnostics
from fluidgraph_plugins.cli.options import PATH, STRICT_EXIT, current_engine, stack
from fluidgraph_plugins.reporting.terminal import printable

_OF_A_NETWORK = re.compile(rb"(?m)^[ \t\[]*(?:nodes|pipes|(?:network\.)?import)\b")

review_options = stack(
    click.option(
        "--config", metavar="FILE", type=PATH, help="Settings to use in place of the nearest fluidgraph.toml."
    ),
    click.option("--strict", is_flag=True, help="Exit with status 3 if there are warnings."),
)


def network_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for the networks in and under it, hidden folders apart."""
    files = []
    for path in paths:
        if not (found := list(_networks_in(path)) if os.path.isdir(path) else [path]):  # noqa: PTH112
            message = _("The folder '{path}' holds no network file.").format(path=path)
            raise InputError.of("unreadable_file", message, _("Check the path and the name of the file."))
        files += found
    return [note_input(file) for file in dict.fromkeys(files)]


def _networks_in(folder: Path) -> Iterator[Path]:
    suffixes = {
        suffix for reader in current_engine().registry.collect("readers").values() for suffix in reader.suffixes
    }
    unreadable: list[OSError] = []
    for root, folders, names in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(root, name) for name in sorted(names) if not name.startswith(".")):
            if path.suffix.lower() in suffixes and path.name not in (OWN_FILE, SHARED_FILE) and _may_be_network(path):
                yield path
    yield from (Path(error.filename) for error in unreadable)  # for the reader to report


def _may_be_network(path: Path) -> bool:
    """Many other programs keep their settings in TOML."""
    try:
        return path.suffix.lower() != ".toml" or not path.is_file() or bool(_OF_A_NETWORK.search(path.read_bytes()))
    except OSError:
        return True


def review_file(
    path: Path,
    read: Callable[[Path], Document],
    config: Path | None,
    known: Known | None = frozenset(),
    file_only: bool = False,
) -> Review:
    if config := config or nearest_settings(str(path)):
        note_input(config)
    try:
        document = read(path)
    except InputError as error:
        return Review(str(path), error.diagnostics)
    return review(current_engine(), document, config, known, file_only=file_only)


def show(findings: Sequence[Diagnostic], summaries: Iterable[str], target: Path | None, whole: bool = False) -> None:
    """As text. A long list is shortened, unless it goes to a file."""
    if not (target or whole):
        order = {(d.file, d.line, d.column, d.code): n for n, d in reversed(list(enumerate(findings)))}
        findings = sorted(shortened(findings), key=lambda d: order[d.file, d.line, d.column, d.code])
    with _printing_to(target) if target else nullcontext():
        show_diagnostics(findings, err=False)
        click.echo("\n" * bool(findings) + "\n".join(map(printable, summaries)))


def counts_of(review: Review) -> dict[str, object]:
    errors = sum(finding.severity == "error" for finding in review.findings)
    return {"file": review.file, "errors": errors, "warnings": len(review.findings) - errors}


def exit_for(result: AuditResult, strict: bool) -> None:
    if result.errors:
        raise SystemExit(1)
    if strict and result.findings:
        raise SystemExit(STRICT_EXIT)


@contextmanager
def _printing_to(target: Path) -> Iterator[None]:
    printed = BytesIO()
    with TextIOWrapper(printed, "utf-8", "backslashreplace", write_through=True) as stream, redirect_stdout(stream):
        yield
        write_file(target, printed.getvalue().decode())
