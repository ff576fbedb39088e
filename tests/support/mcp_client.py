"""Talks to `memlint mcp` through the SDK's own client."""

import anyio
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.support.workspace import SCRIPTS


def with_server(workspace, *calls):
    """The server's greeting, its tools, and the result of each call."""

    async def converse():
        server = StdioServerParameters(
            command=str(SCRIPTS / "memlint"), args=["mcp"], env=workspace.environ, cwd=workspace.project
        )
        with open(workspace.home / "mcp-stderr.txt", "w") as log:
            async with stdio_client(server, log) as streams, ClientSession(*streams) as session:
                greeting, listed = await session.initialize(), await session.list_tools()
                return greeting, listed.tools, [await session.call_tool(*call) for call in calls]

    return anyio.run(converse)
