from collections.abc import Iterator

from memlint import Finding, Rule, Store, Write
from memlint.engine.comparing import live_pairs, pair_finding


class NearDuplicate(Rule):
    """An entry says what another already says, in slightly different words.

    The rule disregards word order, inflection, filler words and common synonyms, in English and Chinese.
    Entries that differ in a name, a number or a negation are different facts, and so are the lines of a
    templated series. Logs and retired entries are exempt.
    """

    id = "near-duplicate"
    marks = ("redundancy",)
    local = True
    passes = (
        "- Step 1: build the image\n- Step 2: build the image",
        "- The API uses Redis\n- The worker uses Redis",
    )
    fails = (
        "- Always run the tests before committing\n- Run tests before you commit",
        "- 提交代码前必须运行测试\n- 每次提交代码之前都要跑测试",
    )

    def check(self, store: Store, write: Write | None = None) -> Iterator[Finding]:
        for pair in live_pairs(store, "reworded"):
            yield pair_finding(pair, "says the same as", "Merge the two.", write)
