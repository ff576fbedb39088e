"""Stands in for Stemem: an MCP 2024-11-05 server with its tools' names, or those on the command line."""

import json
import sys

NAMES = sys.argv[1:] or "init event tick satisfy snapshot autostep intervene status generate_soul".split()
RESULTS = {
    "initialize": {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "stand-in", "version": "1"},
    },
    "tools/list": {
        "tools": [{"name": name, "description": name, "inputSchema": {"type": "object"}} for name in NAMES]
    },
}

if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = RESULTS.get(request["method"])
            answer = (
                {"result": result} if result else {"error": {"code": -32601, "message": "no such method"}}
            )
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
