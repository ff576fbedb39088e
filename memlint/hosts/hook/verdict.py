"""Works out the files that a tool call would leave, and has the rules judge them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from memlint.engine.config import config_folder
from memlint.engine.engine import Engine
from memlint.engine.files import Write, WriteMode
from memlint.engine.results import Verdict
from memlint.hosts.hook import editing
from memlint.hosts.hook.advice import advice_lines
from memlint.hosts.hook.engines import engine_for, report_crashes
from memlint.hosts.hook.event import Event, text_of
from memlint.hosts.hook.reply import Reply
from memlint.hosts.hook.watch import STAMPS
from memlint.layouts.aliases import file_id
from memlint.layouts.locate import locate
from memlint.reading import text_or_nothing


class Step:
    """One change to one file. `edit` gives None where the change does not fit the text."""

    def __init__(
        self, path: str, mode: WriteMode, added: str, edit: Callable[[str], str | None] | None = None
    ) -> None:
        self.path = path
        #: Where the text comes from, which differs for a move.
        self.source = path
        self.mode = mode
        self.added = added
        self.edit = edit


def judge_writes(event: Event, reply: Reply) -> None:
    verdict, drafts = Verdict([], []), dict[Hashable, str]()
    for step in _steps(event):
        engine = engine_for(event, reply, config_folder(step.path, event.context))
        one = _judge(engine, step, drafts, event.notes.read(STAMPS) or ())
        verdict.findings += one.findings
        verdict.crashes += one.crashes
    report_crashes(verdict.crashes, reply)
    lines = advice_lines(verdict.findings)
    if verdict.errors:
        reply.refusal = "\n".join(["memlint refused this write to memory. Nothing was changed.", *lines])
    elif verdict.findings:
        reply.context += ["\n".join(["memlint has advice on this write to memory:", *lines])] * bool(lines)
        from memlint.hosts.hook.guard import note_advice

        note_advice(event, verdict.findings)


def _judge(engine: Engine, step: Step, drafts: dict[Hashable, str], known: Iterable[str]) -> Verdict:
    """`drafts` holds what earlier steps of the same call have made of each file."""
    location, key = locate(step.path, engine.context, known), file_id(step.path)
    if not location:
        return Verdict([], [])
    before = engine.draft(location, drafts[key]) if key in drafts else engine.loader.load_or_empty(location)
    raw = before.raw if step.source == step.path else text_or_nothing(step.source)
    if step.source != step.path and locate(step.source, engine.context) and not before.raw:
        before = engine.draft(location, raw)
    content = editing.in_file_style(raw, step.edit) if step.edit else step.added
    # A host may find a place for an edit where memlint finds none. The text must be safe wherever it lands.
    drafts[key] = f"{raw}\n\n{step.added}" if content is None else content
    verdict = engine.judge_write(Write(before, engine.draft(location, drafts[key]), step.mode))
    if content is None:
        verdict.findings = [
            found for found in verdict.errors if "security" in engine.plan.registry[found.rule].marks
        ]
    return verdict


def _steps(event: Event) -> Iterator[Step]:
    if event.tool == "apply_patch":
        yield from _patch_steps(event)
        return
    arguments = event.arguments
    get = partial(text_of, arguments)
    for path in event.paths():
        if event.tool == "write" or get("command") == "create":
            yield Step(path, "replace", get("content") or get("file_text"))
        elif get("command") == "insert":
            line, new = arguments.get("insert_line"), get("new_str") or get("insert_text")
            yield Step(
                path,
                "edit",
                new,
                partial(editing.insert_text, after_line=line if isinstance(line, int) else -1, new=new),
            )
        else:
            several = arguments.get("edits")
            for edit in several if isinstance(several, list) else [arguments]:
                if isinstance(edit, dict):
                    old, new = (
                        text_of(edit, f"{age}_string") or text_of(edit, f"{age}_str")
                        for age in ("old", "new")
                    )
                    yield Step(
                        path,
                        "edit",
                        new,
                        partial(
                            editing.replace_text, old=old, new=new, everywhere=bool(edit.get("replace_all"))
                        ),
                    )


def _patch_steps(event: Event) -> Iterator[Step]:
    from memlint.hosts.hook.patch import parse_patch

    for section in parse_patch(event.command):
        if section.action != "delete" and section.target and "\0" not in section.target + section.path:
            is_whole = section.action == "add"
            edit = None if is_whole else partial(editing.apply_hunks, hunks=section.hunks)
            step = Step(event.resolve(section.target), "replace" if is_whole else "edit", section.added, edit)
            step.source = event.resolve(section.path)
            yield step
