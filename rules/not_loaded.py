import os
import re
from collections.abc import Iterator

from memlint import FILE_KINDS, Example, Finding, MemoryFile, Rule, Store, is_within
from memlint.documents import Span, covering, encoded_twice
from memlint.layouts.loading import (
    Import,
    Loading,
    Scope,
    estimate_tokens,
    hermes_refusals,
    imports_in,
    imports_of,
    is_read_by,
    looks_like_a_file,
    right_name,
    scope_of,
    what_loads,
    why_stranded,
)
from memlint.repository import Repository

#: Claude Code's Read tool gives no more than this at once.
_READ_TOKENS = 25_000
#: Each folder of rules, its host, and the ending that the host asks for.
_RULE_FOLDERS = {
    "claude-code": (".claude/rules", "Claude Code", ".md"),
    "cursor": (".cursor/rules", "Cursor", ".mdc"),
    "copilot": (".github/instructions", "Copilot", ".instructions.md"),
}
#: The first release of Claude Code that follows an import with punctuation after it.
_FORGIVING_RELEASE = "2.1.339"
_SCOPED = '---\npaths: "db/*.sql"\n---\nName each constraint.'


class NotLoaded(Rule):
    """A host skips this file or import, or reads it otherwise than meant.

    It reports an `@import` of an existing file that the host, or a recent release of it, passes over; a file
    that another replaces; a name in the wrong letter case; a symlink that was checked out as text; a rule
    file with the wrong ending, another host's scope key, or globs that match no file; auto-memory that a move
    of its project stranded; what Hermes' scan for attacks drops; text that was encoded twice; and a memory
    file too large to read in one go. `memlint context` shows all that a host loads.
    """

    id = "not-loaded"
    marks = ("loading",)
    kinds = FILE_KINDS
    settles_later = True
    passes = (
        Example("Follow @steps.md for each change.", "CLAUDE.md", files={"steps.md": "Plan first."}),
        Example(_SCOPED, ".claude/rules/sql.md", files={"db/users.sql": ""}),
    )
    fails = (
        Example("Plan first (@steps.md).", "CLAUDE.md", files={"steps.md": "Plan first."}),
        Example(_SCOPED, ".claude/rules/sql.md", files={"schema/users.sql": ""}),
        Example("Use pnpm.", "claude.md"),
    )

    def check(self, file: MemoryFile, store: Store, repo: Repository) -> Iterator[Finding]:
        yield from _garbled(file)
        yield from _refused_by_hermes(file)
        yield from _wrong_case(file)
        if file.kind != "instructions":
            yield from _stranded(file)
            yield from _too_large(file)
            return
        yield from _link_as_text(file)
        yield from _skipped_imports(file, store)
        yield from _punctuated_imports(file, store)
        yield from _unexpanded_imports(file)
        yield from _replaced(file, store)
        yield from _rule_file(file, store, repo)


def _garbled(file: MemoryFile) -> Iterator[Finding]:
    if places := encoded_twice(file):
        lines = len({span.line for span, _ in places})
        span, codec = places[0]
        extent = f", here and on {lines - 1:,} more line{'s' * (lines > 2)}" if lines > 1 else ""
        message = f"UTF-8 text was read as {codec} and saved again{extent}"
        hint = f"Restore it from git, or encode the text as {codec} and read those bytes as UTF-8."
        yield Finding(span, message, hint, key="encoding", amount=lines)


def _refused_by_hermes(file: MemoryFile) -> Iterator[Finding]:
    is_memory = file.layout == "hermes" and os.path.basename(file.path) in ("MEMORY.md", "USER.md")
    if is_memory or is_read_by("hermes", file.location, file.context):
        for span in hermes_refusals(file, is_memory):
            lost = "the entry" if is_memory else "the whole file"
            message = f"Hermes takes this line for an attack, and drops {lost}"
            yield Finding(span, message, "Use other words, and no invisible characters. Quotes do not help.")


def _wrong_case(file: MemoryFile) -> Iterator[Finding]:
    if right := right_name(file.location):
        message = f"its host looks for {right}, and misses this name where letter case counts, as on Linux"
        yield Finding(file.line_span(1), message, f"Rename it to {right}.", key="case")


def _stranded(file: MemoryFile) -> Iterator[Finding]:
    if file.kind == "index" and (why := why_stranded(os.path.dirname(file.path), file.context)):
        hint = (
            "Claude Code files memory under a project's path. Move these files to the present one's folder."
        )
        yield Finding(file.line_span(1), f"no session loads this auto-memory: {why}", hint, key="stranded")


def _too_large(file: MemoryFile) -> Iterator[Finding]:
    if len(file.text) <= _READ_TOKENS or (tokens := estimate_tokens(file.text)) <= _READ_TOKENS:
        return
    # `budget` speaks of a file that is over a cap.
    if not any(usage.excess and usage.weight != "advice" for usage in file.usages):
        message = f"about {tokens:,} tokens, and Claude Code reads only {_READ_TOKENS:,} in one go"
        span = file.line_span(file.line_of(len(file.text) * _READ_TOKENS // tokens))
        # A generated block, such as an archive that `ingest` filled, is not the user's to split.
        if not covering(file.generated, span.start):
            yield Finding(span, message, "Split it, or move what is old to an archive.", key="size")


def _link_as_text(file: MemoryFile) -> Iterator[Finding]:
    target = file.text.strip()
    is_a_path = len(target) < 300 and re.fullmatch(r"[\w./ -]+", target) and not os.path.isabs(target)
    if is_a_path and os.path.isfile(os.path.join(os.path.dirname(file.path), target)):
        message = (
            "this is only a file's name, as when a symlink is checked out as text: that file does not load"
        )
        hint = (
            "Make it a symlink again (git needs core.symlinks=true), or in CLAUDE.md put @ before the name."
        )
        yield Finding(file.line_span(1), message, hint, key="symlink")


def _skipped_imports(file: MemoryFile, store: Store) -> Iterator[Finding]:
    for one in imports_of(file, file.location, file.context):
        host = "Gemini CLI" if file.layout == "gemini" else "Claude Code"
        if file.layout in ("codebuddy", "qwen") or covering(file.generated, one.span.start):
            continue
        if file.layout == "gemini" and not one.exists and not looks_like_a_file(one):
            message = f"{host} takes {file.quote(one.span)} for an import, and puts an error in its place"
            yield Finding(one.span, message, "Put it in backticks.")
        elif one.exists:
            item = store.derived(_gemini if file.layout == "gemini" else _claude_code).item(one.path)
            if item and item.is_too_deep:
                yield Finding(one.span, f"{host} skips this import: {item.note}", "Import it sooner.")
            elif one.problem and (not item or item.when == "never"):
                yield Finding(one.span, f"{host} skips this import: {one.problem}", one.remedy)


def _punctuated_imports(file: MemoryFile, store: Store) -> Iterator[Finding]:
    imports = imports_of(file, file.location, file.context)
    punctuated = [one for one in imports if one.punctuation and not one.problem]
    if not punctuated or file.layout == "codebuddy":
        return
    loaded = store.derived(_loaded_by_every_release) | _plain_targets(imports)
    for one in punctuated:
        if os.path.realpath(one.path) not in loaded and not covering(file.generated, one.span.start):
            message = (
                f"Claude Code before {_FORGIVING_RELEASE} skips this import: "
                f'it takes the "{one.punctuation[0]}" as part of the path'
            )
            yield Finding(
                one.span, message, "Put a space after the path, or the import on a line of its own."
            )


def _loaded_by_every_release(store: Store) -> set[str]:
    loading = store.derived(_claude_code)
    items = loading.at("start")
    imports = [
        one for item in items for one in imports_in(item.document, "claude-code", loading.context.home)
    ]
    return {os.path.realpath(item.path) for item in items if item.loads_by_itself} | _plain_targets(imports)


def _plain_targets(imports: list[Import]) -> set[str]:
    return {os.path.realpath(one.path) for one in imports if not one.problem and not one.punctuation}


def _unexpanded_imports(file: MemoryFile) -> Iterator[Finding]:
    """An import on a line of its own says nothing to a model that gets it as text."""
    if "@" in file.text and is_read_by("codex", file.location, file.context):
        for one in imports_in(file, "claude-code", file.context.home):
            if one.exists and file.line_span(one.span.line).raw.strip() == one.span.raw:
                hint = "Tell the agent in words to read the file, or move its text here."
                yield Finding(one.span, "Codex follows no imports, so it gets only this path", hint)


def _replaced(file: MemoryFile, store: Store) -> Iterator[Finding]:
    folder, name = os.path.split(file.path)
    if name != "AGENTS.md" or not file.text.strip():
        return
    override = next(
        (one for one in store.files if one.path == os.path.join(folder, "AGENTS.override.md")), None
    )
    if override and name not in override.text and file.text.strip() not in override.text:
        hint = "Copy what still holds into the override, or tell the agent there to read AGENTS.md."
        yield Finding(
            file.line_span(1), "Codex loads AGENTS.override.md instead of this file", hint, key="codex"
        )
    # A CLAUDE.md of the project's own is its owner's choice. A personal or a distant one is a surprise.
    if folder == store.location.project and (item := store.derived(_claude_code).item(file.path)):
        rival = item.replaced_by
        if rival and (
            os.path.basename(rival) == "CLAUDE.local.md" or not is_within(rival, os.path.realpath(folder))
        ):
            message = f"Claude Code skips this file: {item.note}"
            yield Finding(
                file.line_span(1), message, "Add a CLAUDE.md that holds @AGENTS.md.", key="claude-code"
            )


def _rule_file(file: MemoryFile, store: Store, repo: Repository) -> Iterator[Finding]:
    folder, host, ending = _RULE_FOLDERS.get(file.layout, ("", "", ""))
    owner, found, _ = file.path.replace(os.sep, "/").rpartition(f"/{folder}/")
    if not folder or not found:
        return
    if not any(path.endswith(ending) for path in (file.path, *file.location.other_paths)):
        if not _is_for_reference(file, store):
            message = f"{host} loads only {ending} files from {folder}"
            yield Finding(file.line_span(1), message, f"Rename it to end in {ending}.", key="ending")
    elif not (scope := scope_of(file, file.layout)):
        yield from _foreign_key(file)
    elif scope.is_broken and file.layout == "claude-code":
        message = "Claude Code cannot read this frontmatter, so the rule always loads"
        yield Finding(scope.span, message, "Write paths as a list, with each glob in quotes.", key="scope")
    elif store.location.project and _is_unmatched(file, scope, owner, repo):
        message = (
            f"no file matches {file.quote(_value_of(file, scope))}, so {host} never loads this rule for one"
        )
        has_dot = any(glob.startswith("./") for glob in scope.globs)
        hint = (
            "Leave out the ./, which matches nothing."
            if has_dot
            else "Correct the globs, or remove the rule."
        )
        yield Finding(scope.span, message, hint, key="scope")


def _foreign_key(file: MemoryFile) -> Iterator[Finding]:
    if file.layout != "claude-code" or _applies_always(file):
        return
    for scope in filter(None, (scope_of(file, host) for host in ("cursor", "copilot"))):
        if set(scope.globs) - {"**/*", "*"}:
            message = f"Claude Code disregards {scope.key}:, so this rule always loads"
            yield Finding(scope.span, message, "Call the key paths:.", key="scope")


def _is_unmatched(file: MemoryFile, scope: Scope, owner: str, repo: Repository) -> bool:
    if not scope.globs or (file.layout == "cursor" and _applies_always(file)):
        return False
    inside = os.path.relpath(owner, repo.root).replace(os.sep, "/")
    prefix = "" if inside == "." else f"{inside}/"
    paths = (path.removeprefix(prefix) for path in repo.files if path.startswith(prefix))
    if scope.matches_any(paths) or (
        prefix and file.layout != "claude-code" and scope.matches_any(repo.files)
    ):
        return False
    # Files that git ignores, and those of a submodule, are not known.
    samples = [prefix + sample for sample in scope.samples()]
    return not repo.ignored(samples) and not any(map(repo.is_nested, samples))


def _value_of(file: MemoryFile, scope: Scope) -> Span:
    """The key and its value, which may go on as a list."""
    rest = re.match(r"(?:\n[ \t]*-[ \t].*)*", file.text[scope.span.end : file.body_start])
    return file.span(scope.span.start, scope.span.end + (rest.end() if rest else 0))


def _applies_always(file: MemoryFile) -> bool:
    return re.search(r"(?m)^alwaysApply: *true", file.text[: file.body_start]) is not None


def _is_for_reference(file: MemoryFile, store: Store) -> bool:
    """A README, or a file that another leads the agent to."""
    name = os.path.basename(file.path)
    others = (other for other in (*store.files, *store.instructions) if other.path != file.path)
    mention = re.compile(rf"(?<![A-Za-z0-9_-]){re.escape(name)}(?![A-Za-z0-9])")
    return name.lower().startswith("readme") or any(mention.search(other.text) for other in others)


def _claude_code(store: Store) -> Loading:
    return what_loads("claude-code", store.checked[0].context.replace(cwd=store.location.root))


def _gemini(store: Store) -> Loading:
    return what_loads("gemini", store.checked[0].context.replace(cwd=store.location.root))
