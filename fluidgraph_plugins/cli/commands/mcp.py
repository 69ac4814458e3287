from importlib.util import find_spec
from pathlib import Path

import click

from fluidgraph_core import Engine, InputError
from fluidgraph_core.language import _
from fluidgraph_plugins.cli.messages import show_diagnostics
from fluidgraph_plugins.cli.sandboxing import allow_option


@click.command("mcp")
@allow_option
@click.pass_obj
def command(engine: Engine, allow: list[Path]) -> None:
    """Serve the read-only tools to an MCP client over standard input and output."""
    if find_spec("mcp") is None:
        suggestion = _("In FluidGraph's folder, run: pip install '.[mcp]'")
        raise InputError.of("missing_extra", _("The MCP server needs the extra 'mcp'."), suggestion)
    from fluidgraph_plugins.tools.runtime.mcp_server import serve
    from fluidgraph_plugins.tools.runtime.workspace import Workspace

    show_diagnostics(engine.registry.failures("tools"))
    serve(Workspace(engine, allow))
