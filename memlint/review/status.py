"""Work that memory calls open, and what the commits after it say."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from memlint.credentials import Mask
from memlint.plurals import counted
from memlint.repository.messages import Message, Messages
from memlint.repository.source import Source
from memlint.review.claims import Claim
from memlint.review.reasons import Reason
from memlint.review.vocabulary import ADVICE, OPEN, UNCOMMITTED, terms

_ISSUE = r"(?a)(?:(?<![\w&/])#|\b[Ii]ssue )(\d{1,7})\b"
#: A word in more subjects than this says little of any.
_MOST_SUBJECTS = 50
_LEAST_SHARED = 2
#: In commits.
_NEW, _OLD = 3, 30


class Status:
    def __init__(self, messages: Messages, source: Source, mask: Mask) -> None:
        self._messages, self._source, self._mask = messages, source, mask

    def age(self, claim: Claim) -> int:
        """In commits."""
        return self._messages.age(claim.written) if claim.written else 0

    def points_for_age(self, claims: Sequence[Claim]) -> dict[Claim, float]:
        """The part of history since each was written, and since anything in its file was."""
        ages, history = {claim: self.age(claim) for claim in claims}, max(1, len(self._messages.all))
        untouched = {claim.file: ages[claim] for claim in sorted(claims, key=ages.__getitem__, reverse=True)}
        return {claim: (age + untouched[claim.file]) / history - (age < _NEW) for claim, age in ages.items()}

    def reasons(self, claim: Claim) -> Iterator[Reason]:
        age = self.age(claim)
        own = re.search(OPEN, claim.text)
        if mark := own or re.search(OPEN, "\n".join(claim.titles)):
            what = "it gives" if own else "it stands under"
            passed = f", and is {counted(age, 'commit')} old" if age else ""
            yield Reason("open", f'{what} a status ("{mark[0]}"){passed}')
        elif age >= _OLD and (claim.names or claim.paths) and not claim.is_label:
            yield Reason("age", f"it names code, and is {counted(age, 'commit')} old")
        is_awaited = re.search(UNCOMMITTED, claim.text) and not re.search(ADVICE, claim.text)
        if is_awaited and self._messages.all and not self._source.edited:
            yield Reason("committed", "it calls work uncommitted, but all tracked code is committed")
        if related := self._related(claim):
            yield Reason("commit", "a later commit has like words", partial(self._quote, related))
        for number in dict.fromkeys(re.findall(_ISSUE, claim.text)):
            closing = self._messages.closing.get(number)
            # A line written after the closing usually tells of it.
            if closing and (closing.age < age or own):
                yield Reason(
                    "issue", f"#{number} was closed by {closing.commit}", partial(self._quote, closing)
                )

    def _related(self, claim: Claim) -> Message | None:
        """The later commit whose subject is nearest in wording."""
        age = self.age(claim)
        # In lower case, "TypeScript" is one word in common and not two.
        words = terms(claim.text.lower()) - terms(" ".join(placed.name for placed in claim.paths))
        rare = (ages for term in words if len(ages := self._subjects.get(term, [])) <= _MOST_SUBJECTS)
        shared = Counter(later for ages in rare for later in ages if later < age)
        best = max(sorted(shared), key=shared.__getitem__, default=0)
        return self._messages.all[best] if shared[best] >= _LEAST_SHARED else None

    @cached_property
    def _subjects(self) -> dict[str, list[int]]:
        ages = defaultdict(list)
        for message in self._messages.all:
            for term in terms(message.subject.lower()):
                ages[term].append(message.age)
        return ages

    def _quote(self, message: Message) -> list[str]:
        subject = self._mask.redact(message.text).partition("\n")[0]
        return [f"commit {message.commit}: {subject[:140]}"]
