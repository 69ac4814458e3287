"""Saved results given to a command in place of a network."""

from pathlib import Path

import click
from click.core import ParameterSource

from fluidgraph_core import AnalysisResult
from fluidgraph_core.language import _
from fluidgraph_core.options import options_of
from fluidgraph_plugins.cli.files import note_input
from fluidgraph_plugins.cli.options import LOADING
from fluidgraph_plugins.studies import OutageOptions

_NEED_A_NETWORK = (*LOADING, *options_of(OutageOptions), "opened", "changes", "every")


def is_saved(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def saved_result(path: Path) -> AnalysisResult:
    from fluidgraph_plugins.explanation import load_result  # `analyze` seldom needs it, and must start quickly

    return load_result(saved_file(path))


def saved_file(path: Path) -> Path:
    """Refuses the options that it is too late to apply."""
    ctx = click.get_current_context()
    for param in ctx.command.params:
        if param.name in _NEED_A_NETWORK and ctx.get_parameter_source(param.name) is ParameterSource.COMMANDLINE:
            message = _("{option} needs a network file, and {path} is a saved result.")
            raise click.UsageError(message.format(option=param.opts[0], path=path))
    return note_input(path)
