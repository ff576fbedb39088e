import pytest

from memlint.documents import Document, Edit, apply_edits

SAMPLE = """\
---
name: cache
---
# Title

- [2026-09-01] Releases go out
  from main (source: session-12; scope: project)
  - nested <!-- importance: 9 --> item
- [Cache](cache.md) — how it works

A paragraph
that wraps.

```sh
- not an entry
```
<!-- a comment
- not an entry either -->
> A quote
| a | table |
"""


def only(text):
    (entry,) = Document(text).entries
    return entry


def outline(document):
    return [(entry.kind, entry.line, entry.end_line, entry.column, entry.text) for entry in document.entries]


def test_entries_have_exact_lines_and_columns():
    assert outline(Document(SAMPLE)) == [
        ("item", 6, 7, 1, "[2026-09-01] Releases go out from main (source: session-12; scope: project)"),
        ("item", 8, 8, 3, "nested item"),
        ("item", 9, 9, 1, "[Cache](cache.md) — how it works"),
        ("paragraph", 11, 12, 1, "A paragraph that wraps."),
        ("quote", 19, 19, 1, "A quote"),
    ]


def test_the_other_parts():
    document = Document(SAMPLE)
    assert document.frontmatter.fields == {"name": "cache"}
    assert [(heading.level, heading.text) for heading in document.headings] == [(1, "Title")]
    assert [(fence.line, fence.end_line, fence.name) for fence in document.fences] == [(14, 16, "sh")]
    assert [(comment.line, comment.end_line) for comment in document.comments] == [(8, 8), (17, 18)]
    assert [row.line for row in document.rows] == [20]
    assert [entry.link and entry.link.target for entry in document.entries[:3]] == [None, None, "cache.md"]
    assert document.entries[0].heading.text == "Title"


@pytest.mark.parametrize(
    "saved", ["\ufeff" + SAMPLE, SAMPLE.replace("\n", "\r\n"), SAMPLE.replace("\n", "\r"), SAMPLE.rstrip()]
)
def test_how_a_file_was_saved_changes_nothing(saved):
    assert outline(Document(saved)) == outline(Document(SAMPLE))
    assert Document(saved).lines == Document(SAMPLE).lines


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        (
            "- [2026-09-01] 走 main（来源：s-12；范围：项目）",
            ("2026-09-01", "走 main", "s-12", "project", "live"),
        ),
        (
            "- [2026-08-02] 走 x（来源：s） → 已由 [2026-09-01] 取代",
            ("2026-08-02", "走 x", "s", None, "superseded"),
        ),
        (
            "- [2026-07-11] 不发布（来源：用户） [已停用 2026-10-01]",
            ("2026-07-11", "不发布", "用户", None, "retired"),
        ),
        (
            "- [2026-09-01] A (source: b) → superseded [2026-09-02]",
            ("2026-09-01", "A", "b", None, "superseded"),
        ),
        (
            "* [2026/9/1] A (Source: docs (v2); Scope: Global).",
            ("2026-09-01", "A", "docs (v2)", "global", "live"),
        ),
        ("- 【2026年9月1日】甲", ("2026-09-01", "甲", None, None, "live")),
        ("- **2026-09-01**: A", ("2026-09-01", "A", None, None, "live")),
        ("- [2026-13-45] A (source: ; scope: project)", ("2026-13-45", "A", None, "project", "live")),
        ("- [2026-09-01] A (source: b) and (c)", ("2026-09-01", "A (source: b) and (c)", "b", None, "live")),
        ("- [2026-09-01](2026-09-01.md) log", (None, "[2026-09-01](2026-09-01.md) log", None, None, "live")),
        ("- [ ] open-source: yes", (None, "[ ] open-source: yes", None, None, "live")),
    ],
)
def test_annotations(line, parts):
    entry = only(line)
    assert (entry.date, entry.fact, entry.source, entry.scope, entry.status) == parts


def test_a_fingerprint_ignores_date_source_case_and_spacing():
    assert only("- [2026-09-01] Use  PNPM. (source: a)").fingerprint == only("use\npnpm").fingerprint
    assert only("- 发布走 main 分支。").fingerprint == only("- 发布走main分支").fingerprint
    assert only("- Use pnpm").fingerprint != only("- Use npm").fingerprint


def test_hermes_sections_are_one_entry_each():
    document = Document("First fact\n- with a list\n§\nSecond\n\nfact\n§\nThird")
    assert [(entry.kind, entry.line, entry.end_line) for entry in document.entries] == [
        ("section", 1, 2),
        ("section", 4, 6),
        ("section", 8, 8),
    ]


def test_an_underlined_line_is_a_heading():
    document = Document("Title\n=====\n\nText\n\n---\n")
    assert [heading.text for heading in document.headings] == ["Title"]
    assert [entry.text for entry in document.entries] == ["Text"]


def test_a_no_break_space_is_a_space_and_stays_in_the_file():
    document = Document("-\xa0[2026-09-01]\xa0Use\xa0pnpm (source:\xa0user)\n")
    (entry,) = document.entries
    assert (entry.kind, entry.date, entry.fact, entry.source) == ("item", "2026-09-01", "Use pnpm", "user")
    assert apply_edits(document, [Edit(0, 1, "*")]) == "*" + document.raw[1:]
