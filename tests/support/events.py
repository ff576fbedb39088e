"""Hook events in the shapes that the three hosts send."""

import json

_OWN_FIELDS = {
    "dsh": {},
    "claude-code": {"transcript_path": "/nowhere/projects/x/1.jsonl"},
    "codex": {"transcript_path": "/nowhere/sessions/rollout-1.jsonl", "turn_id": "t1"},
}


def send(workspace, name, host="claude-code", **fields):
    """The hook's reply, with `hookSpecificOutput` flattened into it."""
    event = {
        "session_id": "s1",
        "cwd": str(workspace.project),
        "hook_event_name": name,
        **_OWN_FIELDS[host],
        **fields,
    }
    done = workspace.memlint("hook", stdin=event)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    reply = json.loads(done.stdout or "{}")
    assert reply.keys() <= {"hookSpecificOutput", "systemMessage"}
    return reply.pop("hookSpecificOutput", {}) | reply


def before(workspace, tool, host="claude-code", **arguments):
    return send(workspace, "PreToolUse", host, tool_name=tool, tool_input=arguments)


def shell(workspace, command, event="PostToolUse"):
    """Runs the command, and gives what the hook then tells the agent."""
    workspace.run("sh", "-c", command)
    return send(workspace, event, tool_name="Bash", tool_input={"command": command}).get(
        "additionalContext", ""
    )
