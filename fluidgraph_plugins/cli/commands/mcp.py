from pathlib import Path

import click

from fluidgraph_core import Engine
from fluidgraph_plugins.cli.messages import show_diagnostics
from fluidgraph_plugins.cli.sandboxing import allow_option
from fluidgraph_plugins.extras import require


@click.command("mcp")
@allow_option
@click.pass_obj
def command(engine: Engine, allow: list[Path]) -> None:
    """Serve the read-only tools to an MCP client over standard input and output."""
    require("mcp", "mcp")
    from fluidgraph_plugins.tools.runtime.mcp_server import serve
    from fluidgraph_plugins.tools.runtime.workspace import Workspace

    show_diagnostics(engine.registry.failures("tools", "studies"))
    serve(Workspace(engine, allow))
