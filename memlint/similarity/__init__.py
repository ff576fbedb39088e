"""Which statements repeat, reword or contradict each other."""

from memlint.similarity.copies import Copy, find_copies, have_same_flags
from memlint.similarity.pairs import Pair, conflicts, rewordings
from memlint.similarity.scope import added_statements, compared, lasting, neighbours
from memlint.similarity.words import keywords, may_hold, words

__all__ = [
    "Copy",
    "Pair",
    "added_statements",
    "compared",
    "conflicts",
    "find_copies",
    "have_same_flags",
    "keywords",
    "lasting",
    "may_hold",
    "neighbours",
    "rewordings",
    "words",
]
