"""Wiring into agent hosts: the hook, the MCP server, install and doctor."""

MCP_IS_MISSING = "the memory tools need the mcp extra; install memlint again with it: pip install '.[mcp]'"


def has_mcp() -> bool:
    from importlib.util import find_spec

    return find_spec("mcp") is not None
