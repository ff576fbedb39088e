"""One project's config, rules and files put together, and the judging of a write."""

from __future__ import annotations

from collections.abc import Sequence

from memlint.credentials import Mask
from memlint.engine.collect import Registry
from memlint.engine.config import Config, load_config
from memlint.engine.files import MemoryFile, Store, Write, WriteMode
from memlint.engine.loader import Loader
from memlint.engine.masking import mask_of
from memlint.engine.plan import ActiveRule, Plan
from memlint.engine.publish import publish, publish_crashes
from memlint.engine.results import Verdict
from memlint.engine.rule import Rule
from memlint.engine.run import Result, Run
from memlint.engine.tally import Tally
from memlint.errors import UnreadableError
from memlint.layouts.discover import discover
from memlint.layouts.model import Context, Location
from memlint.reading import check_size, decode, within_line_limit


class Engine:
    """One project's rules. It may be kept: files are read again when they change on disk, config is not."""

    def __init__(
        self,
        context: Context | None = None,
        config: Config | None = None,
        *,
        keyword: str = "",
        mark: str = "",
        rules_from: Sequence[str] = (),
        rules: Sequence[type[Rule]] = (),
    ) -> None:
        self.context = context or Context()
        self.config = config or load_config(self.context)
        self.config.apply_to(self.context)
        self.plan = Plan(self.config, Registry(self.config, rules_from, rules), keyword, mark)
        self.loader = Loader(self.context)

    def stores(self, paths: Sequence[str] = ()) -> list[Store]:
        """The memory at these paths or, with none, the project's."""
        return [self.loader.store(found) for found in discover(paths, self.context) if found.selected]

    def mask(self) -> Mask:
        """Every secret of this project's memory, as it is now. Whatever shows or copies memory applies it."""
        return mask_of(self.loader.everything())

    def judge(self, location: Location, content: str, mode: WriteMode = "replace") -> Verdict:
        """Judge a file's new content against the file as it is on disk now. Nothing is written."""
        return self.judge_write(
            Write(self.loader.load_or_empty(location), self.draft(location, content), mode)
        )

    def draft(self, location: Location, content: str) -> MemoryFile:
        """The file as it would be read after `content` was written to it."""
        data = content.encode(errors="surrogatepass")
        try:
            check_size(len(data))
            return self.loader.draft(location, within_line_limit(decode(data)))
        except UnreadableError as error:
            file = self.loader.draft(location, "")
            file.problem = error
            return file

    def judge_write(self, write: Write, store: Store | None = None) -> Verdict:
        """Report only what the write adds. Inline suppressions and the baseline do not apply."""
        store = store or self.loader.store_around(write.after)
        run, rules = Run(), self.plan.rules_on(write.after, writing=True)
        results: list[Result] = []
        if alone := self._appended_alone(write):
            local = [rule for rule in rules if rule.rule.local]
            rules = tuple(rule for rule in rules if not rule.rule.local)
            results += run.over(store.with_checked(alone.after, write.before), lambda _: local, alone)
        results += self._added_by(write, store, rules, run)
        if write.mode == "append":
            for result in results:
                result.severity = result.rule.rule.append_severity or result.severity
        return Verdict(publish(results), publish_crashes(run))

    def _added_by(self, write: Write, store: Store, rules: Sequence[ActiveRule], run: Run) -> list[Result]:
        results = list(run.over(store.with_checked(write.after), lambda _: rules, write))
        compared = [rule for rule in {result.rule: None for result in results} if "write" not in rule.inputs]
        if not compared or not write.before.raw or not write.after.was_read:
            return results
        old = run.over(store.with_checked(write.before), lambda _: compared)
        return Tally(_rule_and_key, old).new_among(_untouched_first(results, write))

    def _appended_alone(self, write: Write) -> Write | None:
        """An appended entry as a write of its own, on its own line, so that its cost is not the file's."""
        before, after = write.before, write.after
        if write.appended_at is None or not after.was_read or not before.raw:
            return None
        # Only the rest of the file tells that a word is a password.
        added = after.text[write.appended_at :]
        if any(before.text[secret.start : secret.end] in added for secret in before.secrets):
            return None
        blank_lines = "\n" * after.text.count("\n", 0, write.appended_at)
        entry = MemoryFile(blank_lines + added, after.location, self.context)
        return Write(MemoryFile("", after.location, self.context), entry, "append")


def _rule_and_key(result: Result) -> tuple[str, str]:
    return result.rule.id, result.finding.key


def _untouched_first(results: list[Result], write: Write) -> list[Result]:
    """Of equal findings, the ones on lines that were there before are the old ones."""
    old_lines, lines = set(write.before.lines), write.after.lines
    return sorted(
        results, key=lambda result: bool(lines) and lines[result.finding.span.line - 1] not in old_lines
    )
