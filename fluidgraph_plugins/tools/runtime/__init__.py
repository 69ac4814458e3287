"""What tools run on: their arguments, the envelope and its size, the workspace, the sandbox and the MCP server."""
