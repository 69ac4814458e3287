"""A toolbox as a Model Context Protocol server."""

import json
from importlib.metadata import version
from typing import Any

import anyio
from anyio import from_thread, to_thread
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from fluidgraph_core.phrases import listing
from fluidgraph_plugins.tools.runtime import progress
from fluidgraph_plugins.tools.runtime.toolbox import Envelope
from fluidgraph_plugins.tools.runtime.workspace import Workspace

INSTRUCTIONS = """\
These tools find which loads of a pipe network lose service when something fails, and why. Start with parse_network; \
the network is then remembered. Take every number from a reply and compute none. Values are SI (Pa gauge, m³/s, m), \
and null means no value, never zero. Read a load's status instead of comparing numbers. Where topology.supported is \
false, give the reason and no estimate. Ask the user for a missing parameter. Readable folders: {folders}."""


def server_for(workspace: Workspace) -> Server[Any]:
    toolbox = workspace.toolbox()

    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in toolbox.schemas("mcp")])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        def listen(done: int, total: int) -> None:
            from_thread.check_cancelled()
            from_thread.run(context.session.report_progress, done, total)

        def call() -> Envelope:
            with progress.reported_to(listen):
                return toolbox.call(params.name, params.arguments)

        # In a thread, so that pings and other calls are answered meanwhile.
        envelope = await to_thread.run_sync(call, abandon_on_cancel=True)
        text = types.TextContent(text=json.dumps(envelope, ensure_ascii=False, separators=(",", ":")))
        return types.CallToolResult(content=[text], structured_content=envelope, is_error=not envelope["ok"])

    folders = listing([str(folder) for folder in workspace.sandbox.folders]) or "none; pass networks as toml text"
    return Server(
        "fluidgraph",
        version=version("fluidgraph"),
        instructions=INSTRUCTIONS.format(folders=folders),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve(workspace: Workspace) -> None:
    """Serve over standard input and output until the client leaves."""
    server = server_for(workspace)

    async def over_stdio() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(over_stdio)
