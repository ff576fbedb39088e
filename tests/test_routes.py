import pytest

from memlint.routes import RouteTable

ROW = "SQL\t*.sql, db/*\ttopics/db.md\tMigrations"


@pytest.mark.parametrize(
    "text",
    [
        f"trigger\tglob\tpath\tsummary\n{ROW}",
        f"触发\tglob\t路径\t摘要\n{ROW}\n",
        f"\ufeffTRIGGER\tGlob\tPath\tSummary\r\n\r\n\t\t\t\r\n{ROW}\r\n",
        f"My routes\t\t\t\n# a comment\n\ntrigger \t glob\tpath\tsummary\t\n# another\n"
        f"{ROW.replace(chr(9), ' ' + chr(9) + ' ')}\t\n",
        'path\tglob\ttrigger\tsummary\n"topics\\db.md"\t"*.SQL，db/"\tSQL\tMigrations\n',
    ],
)
def test_a_table_as_people_save_it(text):
    table = RouteTable(text)
    (route,) = table.routes
    assert not table.problems and (route.trigger, route.path, route.summary) == (
        "SQL",
        "topics/db.md",
        "Migrations",
    )
    assert [route.matches(name) for name in ("a/b/c.sql", "db/x/y.py", "a/db/y.py")] == [True, True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trigger,glob,path,summary\n", "commas"),
        ("trigger;glob;path;summary\n", "semicolons"),
        ("trigger  glob  path  summary\n", "spaces"),
        (ROW, "no header"),
        (f"{ROW}\ntrigger\tglob\tpath\tsummary", "above the header"),
        ("trigger\tglob\tpath\tsummary\nSQL *.sql a.md", "no tabs"),
        ("trigger\tglob\tpath\tsummary\nSQL\t*.sql", "no path"),
        ("trigger\tglob\tpath\tsummary\nSQL\t*.sql\t*.ddl\ta.md\tb", "more cells"),
    ],
)
def test_anything_else_names_its_cause(text, cause):
    (problem,) = RouteTable(text).problems
    assert cause in problem.message


def test_braces_expand_and_brackets_are_plain():
    (route,) = RouteTable("glob\tpath\n*.{ts,tsx}, app/[id]/*\ta.md").routes
    assert [route.matches(name) for name in ("a.tsx", "app/[id]/p.js", "app/i/p.js")] == [True, True, False]
