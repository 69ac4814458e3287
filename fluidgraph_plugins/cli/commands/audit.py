"""`fluidgraph audit`. Unlike the command of any other study, it takes many files, and those with errors too."""

from pathlib import Path

import click

from fluidgraph_core.language import _
from fluidgraph_core.phrases import sentences
from fluidgraph_plugins.audit import AuditResult, audit
from fluidgraph_plugins.audit.baseline import Baseline
from fluidgraph_plugins.audit.result import notes_on
from fluidgraph_plugins.audit.review import Review
from fluidgraph_plugins.cli.files import inputs, note_input
from fluidgraph_plugins.cli.options import PATH, Reading, current_engine, reading_options
from fluidgraph_plugins.cli.output import Output, output_options
from fluidgraph_plugins.cli.reviewing import counts_of, exit_for, network_files, review_file, review_options, show
from fluidgraph_plugins.reporting.terminal import printable


@click.command("audit")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@click.option("--baseline", metavar="FILE", type=PATH, help="Report only the findings that this file does not hold.")
@click.option("--update-baseline", is_flag=True, help="Write the present findings to the baseline.")
@review_options
@reading_options
@output_options
def command(
    paths: tuple[Path, ...],
    baseline: Path | None,
    update_baseline: bool,
    config: Path | None,
    strict: bool,
    reading: Reading,
    output: Output,
) -> None:
    """Find likely mistakes in models: in their values, drawing, zones and controls, and in their normal running.

    A path may be a folder. The formats also include sarif and github.

    \b
      fluidgraph audit town.inp
      fluidgraph audit models --baseline known.json --strict -o audit.sarif
    """
    if audit.no_instant and reading.at is not None:
        raise click.UsageError(_(audit.no_instant))
    if update_baseline and not baseline:
        raise click.UsageError(_("--update-baseline needs --baseline FILE."))
    files, known = network_files(paths), baseline and Baseline.read(baseline, may_be_new=update_baseline)
    if known and update_baseline:
        reviews = [review_file(path, reading.read, config, None) for path in files]
        known.updated((review.file, review.keys, review.is_whole) for review in reviews).write(inputs())
    else:
        each_known = [known.known_in(str(path), len(files) == 1) if known else frozenset() for path in files]
        reviews = [review_file(path, reading.read, config, own) for path, own in zip(files, each_known, strict=True)]
    if baseline:
        note_input(baseline)
    result = AuditResult(reviews, engine=current_engine())
    if output.renderer.name == "text" and output.table is None:
        findings = result.findings[: output.top or None]
        show(
            output.restated(findings, reviews[0].network),
            map(_summary, reviews),
            output.target,
            whole=output.top is not None,
        )
    else:
        output.emit(result, quietly=True)
        if output.target:
            click.echo("\n".join(printable(_summary(review)) for review in reviews), err=True)
    exit_for(result, strict)


def _summary(review: Review) -> str:
    text = _("{file}: errors: {errors}, warnings: {warnings}.") if review.findings else _("{file}: no findings.")
    return sentences([text.format(**counts_of(review)), *notes_on(review)])
