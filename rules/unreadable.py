from collections.abc import Iterator

from memlint import ALL_KINDS, Example, Finding, MemoryFile, Rule


class Unreadable(Rule):
    """A memory file cannot be read, so no other rule has checked it.

    It is not UTF-8, is binary, is no regular file, may not be opened, or is past a limit: 32 MiB or
    1,000,000 lines a file, and 64 KiB of frontmatter. No selection of rules, setting or baseline makes an
    unread file pass: repair it, or `exclude` it.
    """

    id = "unreadable"
    severity = "error"
    marks = ("integrity",)
    kinds = ALL_KINDS - {"record"}
    sees_unread = True
    # A write that cannot be read cannot be searched for secrets either.
    guarded = True
    passes = ("- 发布走 main 分支",)
    fails = (Example(b"- \xb7\xa2\xb2\xbc main"),)

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        if problem := file.problem:
            place = f" (line {problem.line})" if problem.line > 1 else ""
            yield Finding(file.span(0, 0), f"cannot be read: {problem}{place}", problem.hint, key="file")
        elif file.frontmatter and file.frontmatter.too_large:
            hint = "Move the text into the body. If the first line is meant as a rule, put a title above it."
            yield Finding(
                file.line_span(1), "frontmatter is past the limit of 64 KiB", hint, key="frontmatter"
            )
