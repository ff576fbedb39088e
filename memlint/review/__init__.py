"""Finds the entries of memory that are most worth checking against the code. It judges none of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from memlint.engine.inputs import Store
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.review.items import Item, Review
from memlint.review.project import ProjectReview
from memlint.review.ranking import ranked

__all__ = ["Item", "Review", "review"]


def review(collected: Iterable[tuple[Session, Sequence[Store]]], since: str | None, limit: int) -> Review:
    """With `since`, only entries whose cited code changed after that revision. A `limit` of 0 lists all."""
    if limit < 0:
        raise MemlintError("the limit must be 0 or more")
    projects = [project for session, stores in collected for project in _projects(session, stores, since)]
    owners = {claim: project for project in projects for claim in project.reasons}
    claims = ranked(
        {claim: project.reasons[claim] for claim, project in owners.items()},
        {claim: project.ages[claim] for claim, project in owners.items()},
    )
    items = [owners[claim].item(claim) for claim in claims[: limit or None]]
    notes = [*dict.fromkeys(filter(None, (project.note for project in projects)))]
    return Review(items, len(claims), notes if projects else ["no memory found"])


def _projects(session: Session, stores: Sequence[Store], since: str | None) -> list[ProjectReview]:
    view, by_root = session.with_drafts(), defaultdict(list)
    for store in stores:
        by_root[view.repository(store.location).root].append(store)
    return [ProjectReview(view, group, since) for group in by_root.values()]
