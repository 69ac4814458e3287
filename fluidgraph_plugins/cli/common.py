"""The options that may stand before or after the name of any command."""

import logging
from collections.abc import Callable
from typing import Any

import click

from fluidgraph_core import Engine, default_engine, speaking
from fluidgraph_core.diagnostics import log
from fluidgraph_plugins.cli.options import usage_errors


def engine_of(ctx: click.Context) -> Engine:
    return ctx.find_object(Engine) or default_engine()


def common_options(language_variable: str | None = None) -> list[click.Parameter]:
    """Only the main command reads the variable, or it would override a `--lang` given there."""
    return [
        _option("--lang", "The language; or set FLUIDGRAPH_LANG.", _speak, metavar="en|zh", envvar=language_variable),
        _option("--ignore", "Hide this warning. Repeatable.", _narrow, metavar="CODE", multiple=True),
        _option("--select", "Show only these warnings. Repeatable.", _narrow, metavar="CODE", multiple=True),
        _option("--block", "Switch off a plugin or a rule. Repeatable.", _narrow, metavar="NAME", multiple=True),
        _option("--debug", "Show the log and any traceback.", _debug, is_flag=True),
    ]


def _option(flag: str, help: str, callback: Callable[..., None], **settings: Any) -> click.Option:
    return click.Option([flag], help=help, callback=callback, is_eager=True, expose_value=False, **settings)


def _speak(ctx: click.Context, param: click.Parameter, language: str | None) -> None:
    if language:
        with usage_errors():
            ctx.find_root().with_resource(speaking(language, engine_of(ctx)))


def _narrow(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> None:
    """Replace the engine with one that has further names under the argument that the option is named after."""
    if values:
        registry = engine_of(ctx).registry
        chosen: dict[str, Any] = {"block": registry.blocked, "ignore": registry.ignored, "select": registry.selected}
        argument = str(param.name)
        chosen[argument] = {*(chosen[argument] or ()), *" ".join(values).replace(",", " ").split()}
        with usage_errors():
            ctx.obj = Engine(**chosen)


def _debug(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        log.setLevel(logging.DEBUG)
