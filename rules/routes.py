from collections.abc import Iterator

from memlint import Example, Finding, MemoryFile, RouteTable, Rule

_PATH = ".dsh/memory/routes.tsv"


class Routes(Rule):
    """A row of `routes.tsv` cannot work, so its hint is never given.

    The table has the columns trigger, glob, path and summary (or 触发, glob, 路径, 摘要), with tabs between
    them. Letter case, blank rows, comments, a title above the header and spaces around cells do no harm.
    """

    id = "routes"
    marks = ("links",)
    kinds = frozenset({"routes"})
    passes = (
        Example("# Routes\nTrigger\tGlob\tPath\tSummary\nSQL\t*.sql\ttopics/db.md\tMigrations\n", _PATH),
    )
    fails = (
        Example("trigger,glob,path,summary\nSQL,*.sql,topics/db.md,Migrations\n", _PATH),
        Example("触发\tglob\t路径\t摘要\n数据库\t\ttopics/db.md\t迁移\n", _PATH),
    )

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        for problem in RouteTable(file.text).problems:
            yield Finding(file.line_span(problem.line), problem.message, problem.hint)
