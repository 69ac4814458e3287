"""The `fluidgraph` command. Its subcommands come from plugins, and each is given the engine as `ctx.obj`."""

import gc
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Any

import click

from fluidgraph_core import InputError
from fluidgraph_core.diagnostics import internal_error, log
from fluidgraph_plugins.cli.common import common_options, engine_of
from fluidgraph_plugins.cli.messages import report_failure, show_diagnostics
from fluidgraph_plugins.cli.windows import expanded

_INTERRUPTED = 130


@contextmanager
def _logging() -> Iterator[None]:
    handler, before = logging.StreamHandler(), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(before)


class _PluginGroup(click.Group):
    def __call__(self, *args: Any, **keywords: Any) -> Any:
        # Networks and results are many small objects with no cycles, which the collector would search again and again.
        gc.freeze()
        gc.set_threshold(100_000)
        return super().__call__(*args, **keywords)

    def main(self, args: Sequence[str] | None = None, *more: Any, **keywords: Any) -> Any:
        if args is None and sys.platform == "win32":
            args = list(expanded(sys.argv[1:]))
        return super().main(args, *more, **keywords)

    def list_commands(self, ctx: click.Context) -> list[str]:
        registry = engine_of(ctx).registry
        studies = (name for name, study in registry.collect("studies").items() if not study.flag_of)
        return sorted({*registry.collect("commands"), *studies})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        registry = engine_of(ctx).registry
        if descriptor := registry.collect("commands").get(cmd_name):
            command: click.Command = descriptor.load()
        elif (study := registry.collect("studies").get(cmd_name)) and not study.flag_of:
            from fluidgraph_plugins.cli.studies import command_for  # the other commands need not wait for it

            command = command_for(study, registry.collect("studies").values())
        else:
            show_diagnostics(registry.failures("studies"))  # its plugin may have failed to load
            return None
        taken = {flag for param in command.params for flag in param.opts}
        command.params += [option for option in common_options() if taken.isdisjoint(option.opts)]
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        ctx.with_resource(_logging())
        with _diagnosed(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _diagnosed(ctx):
            ctx.obj = engine_of(ctx)
            return super().invoke(ctx)


@contextmanager
def _diagnosed(ctx: click.Context) -> Iterator[None]:
    """Turn whatever goes wrong into diagnostics and an exit status."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
        raise  # click ends these cleanly
    except KeyboardInterrupt:
        click.echo(err=True)
        raise SystemExit(_INTERRUPTED) from None
    except Exception as error:
        culprit = ctx.invoked_subcommand or "fluidgraph"
        report_failure(ctx, error.diagnostics if isinstance(error, InputError) else [internal_error(error, culprit)])
        raise SystemExit(1) from None


@click.group(
    cls=_PluginGroup,
    params=common_options("FLUIDGRAPH_LANG"),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="fluidgraph", message="fluidgraph %(version)s")
def main() -> None:
    """Find which loads of a pipe network lose service when something fails, and why."""
