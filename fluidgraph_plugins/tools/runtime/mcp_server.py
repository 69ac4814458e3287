"""A toolbox as a Model Context Protocol server."""

import json
from importlib.metadata import version
from typing import Any

import anyio
from anyio import from_thread, to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from fluidgraph_core.phrases import listing, sentences
from fluidgraph_plugins.tools.runtime import progress
from fluidgraph_plugins.tools.runtime.workspace import Workspace

INSTRUCTIONS = """\
These tools find which loads of a pipe network lose service when something fails, and why. Start with parse_network; \
the last network and case are then remembered. Take every number from a reply and compute none. Values are SI (Pa \
gauge, m³/s, m), and null means no value, never zero. Read a load's status instead of comparing numbers. Where \
topology.supported is false, give the reason and no estimate. Ask the user for a missing parameter. \
In a study, pass on its caveats, and never call harmless a case that has supported=false or is listed as unsolved. \
Times are seconds, each with a _text to quote. An argument with no description is that of an earlier tool. \
Readable folders: {folders}."""


def server_for(workspace: Workspace) -> Server[Any]:
    toolbox, turn = workspace.toolbox(), anyio.Lock()  # first come, first served

    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in toolbox.schemas("mcp")])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        def listen(done: int, total: int) -> None:
            from_thread.check_cancelled()
            from_thread.run(context.session.report_progress, done, total)

        # In threads, so that pings are answered meanwhile, and other calls too once this one has had its turn.
        async with turn:
            finish = await to_thread.run_sync(toolbox.begin, params.name, params.arguments)
        with progress.reported_to(listen):
            envelope = await to_thread.run_sync(finish, abandon_on_cancel=True)
        if params.name not in toolbox.tools:
            error = envelope["errors"][0]
            raise MCPError(types.INVALID_PARAMS, sentences([error["message"], error["suggestion"]]), envelope)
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
