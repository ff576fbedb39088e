"""Each hook event as a whole process, beside an empty interpreter."""

import json
import random
import string
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.inputs import dsh_project, entry
from benchmarks.timing import Bench, Command, ratio, table


def run(bench: Bench) -> None:
    columns = [_time(bench, dsh_project(bench.scratch / f"hooks-{n}", bench.texts, n)) for n in (40, 850)]
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    table("Hook events", ["ms (over an empty interpreter)", "40 files", "850 files"], rows)


def events(bench: Bench, project: Path) -> dict[str, Command]:
    index, topic = project / ".dsh/memory/MEMORY.md", project / ".dsh/memory/topics/note-1.md"
    text, key = (
        index.read_text(encoding="utf-8"),
        "".join(random.Random(0).choices(string.ascii_letters, k=36)),
    )
    numbers = count()

    def event(name: str, expect: str = "", session: str = "one", **fields: object) -> Command:
        usual = {"session_id": f"{project.name}-{session}", "transcript_path": "1.jsonl", "cwd": str(project)}
        stdin = json.dumps({"hook_event_name": name, **usual, **fields})
        return bench.memlint(project, "hook", "--via", "project", stdin=stdin, codes=(0,), expect=expect)

    def write(path: Path, content: str, expect: str = "") -> Command:
        arguments = {"file_path": str(path), "content": content}
        return event("PreToolUse", expect, tool_name="Write", tool_input=arguments)

    def append_by_shell(claim: str) -> None:
        with topic.open("a", encoding="utf-8") as file:
            file.write(f"\n- Shelf {next(numbers)} {claim}\n")

    shell = {"tool_name": "Bash", "tool_input": {"command": "make test"}}
    append = {"tool_name": "Bash", "tool_input": {"command": f"cat new.txt >> {topic}"}}
    source = {"tool_name": "Read", "tool_input": {"file_path": str(project / "src/app.py")}}
    whole = {"file_path": str(project / "src/app.py"), "content": "print(1)\n"}
    renamed = {"old_string": "shelf_total = countShelves()", "new_string": "rack_total = countRacks()"}
    edit = {"tool_name": "Edit", "tool_input": {"file_path": whole["file_path"], **renamed}}
    commands = {
        "empty interpreter": bench.python(project),
        "start": event("SessionStart", "additionalContext", "three"),
        "before a write to source code": write(project / "src/app.py", "print(1)\n"),
        "after that write": event("PostToolUse", tool_name="Write", tool_input=whole),
        "before an edit to source code": event("PreToolUse", **edit),
        "after that edit": event("PostToolUse", **edit),
        "after a read": event("PostToolUse", **source),
        "after a shell command": event("PostToolUse", **shell),
        "before a clean write to the index": write(index, text + entry("Herons nest by the lake in spring")),
        "the same in Chinese": write(index, text + entry("苍鹭春天在湖边筑巢")),
        "before a write with a key": write(index, text + entry(f"CI uses ghp_{key}"), "deny"),
        "after a shell command that changed memory": event("PostToolUse", "", "two", **shell),
        "the same, where it added a fault": event("PostToolUse", "relative-date", "two", **append),
        "prompt": event("UserPromptSubmit", prompt="Please tidy the importer"),
        "end of turn": event("Stop", last_assistant_message="The importer is tidy."),
        "subagent start": event("SubagentStart", "Memory brief", agent_id="a1"),
    }
    commands["after a shell command that changed memory"].prepare = partial(append_by_shell, "holds maps")
    commands["the same, where it added a fault"].prepare = partial(append_by_shell, "was filled yesterday")
    bench.once(event("SessionStart", session="two"))
    bench.once(event("SessionStart", session="one"))
    bench.once(commands["prompt"])
    return commands


def _time(bench: Bench, project: Path) -> dict[str, str]:
    timings = bench.interleaved(events(bench, project))
    empty = timings["empty interpreter"].ms
    return {name: f"{timing.ms:,.0f} ({ratio(timing.ms, empty)})" for name, timing in timings.items()}
