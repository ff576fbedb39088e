"""What the rest of memory says on a claim's subject."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from memlint.documents import Entry, Span, local_target
from memlint.review.claims import Claim
from memlint.review.reasons import Reason, listed
from memlint.review.vocabulary import numbers
from memlint.similarity.index import similar, wordings

_SHORTEST_COPY = 20


class Neighbours:
    def __init__(self, claims: Sequence[Claim]) -> None:
        self._by_file: defaultdict[str, list[Claim]] = defaultdict(list)
        self._by_text: defaultdict[str, list[Claim]] = defaultdict(list)
        for claim in claims:
            self._by_file[claim.file.path].append(claim)
            self._by_text[claim.text].append(claim)
        self._rivals = dict(_rivals(claims))

    def reasons(self, claim: Claim) -> Iterator[Reason]:
        if rival := self._rivals.get(claim):
            yield Reason(
                "subject",
                f"{rival.place} has like words, with another number or a negation",
                partial(_quote, rival),
            )
        link = claim.span.link if isinstance(claim.span, Entry) and claim.file.kind == "index" else None
        if link and (target := local_target(link)):
            path = os.path.normpath(os.path.join(os.path.dirname(claim.file.path), target))
            if topic := self._by_file.get(path):
                yield from _against_topic(claim, topic)

    def copies(self, claim: Claim) -> list[str]:
        """Where the same correction would be due."""
        same = self._by_text[claim.text][:5] if len(claim.text) >= _SHORTEST_COPY else []
        places = [other.place for other in same if other is not claim]
        return [f"the same words: {', '.join(places)}"] if places else []


def _against_topic(line: Claim, topic: list[Claim]) -> Iterator[Reason]:
    file, evidence = topic[0].file, partial(_quote_closest, line, topic)
    known = numbers(file.text)
    absent = [number for number in numbers(line.text) if number not in known]
    absent += [name for name in line.names if name not in file.text and name not in file.name]
    if absent:
        yield Reason("index", f"its topic {file.public_path} does not have {listed(absent)}", evidence)
    elif newer := [claim for claim in topic if _is_newer(claim, line)]:
        text = f"its topic {file.public_path} was rewritten after it"
        yield Reason("index", text, partial(_quote_closest, line, newer))


def _is_newer(claim: Claim, other: Claim) -> bool:
    return bool(claim.written and other.written and claim.written.time > other.written.time)


def _rivals(claims: Sequence[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """Statements that share most words, but not a number or a negation. One list's items are a series."""
    by_span: dict[Span, Claim] = {claim.span: claim for claim in claims if not claim.gives_line}
    for later, others in similar([], wordings([span for span in by_span if isinstance(span, Entry)])):
        for earlier in others:
            one, other = by_span[earlier.entry], by_span[later.entry]
            values = [set(numbers(claim.text)) for claim in (one, other)]
            differ = bool(values[0] - values[1] and values[1] - values[0])
            is_series = one.heading is other.heading and one.file is other.file and not later.entry.date
            if (differ or earlier.is_negated != later.is_negated) and not is_series:
                yield from ((one, other), (other, one))


def _quote_closest(claim: Claim, others: list[Claim]) -> list[str]:
    return _quote(max(others, key=lambda other: (not other.is_label, len(other.terms & claim.terms))))


def _quote(claim: Claim) -> list[str]:
    return [f"{claim.place}: {claim.quote(140)}"]
