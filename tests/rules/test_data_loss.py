import pytest

import memlint
from memlint.engine.session import Session
from memlint.layouts.resolver import Resolver
from memlint.rules.data_loss import DataLoss
from memlint.testing import Example, run_rule
from tests.support.keys import fake_token

LOG = ".dsh/memory/2026-09-01.md"
FACTS = [
    "- Releases go out from main\n",
    "- The cache lives in Redis\n",
    "- 数据库每晚备份\n",
    "- Reviews need two approvals\n",
    "- Staging resets on Sundays\n",
    "- Logs are kept for a month\n",
]
OLD = "".join(FACTS)


def severities(after, path=".dsh/memory/MEMORY.md", before=OLD, **others):
    return [finding.severity for finding in run_rule(DataLoss, Example(after, path, before=before, **others))]


@pytest.mark.parametrize(
    "placeholder",
    [
        "[rest of file unchanged]",
        "... existing content ...",
        "<!-- previous entries remain the same -->",
        "- (earlier notes omitted for brevity)",
        "// ... rest of the file ...",
        "*[Keep all existing entries]*",
        "The rest stays as before.",
        "(unchanged)",
        "...",
        "（以上内容不变）",
        "[原有内容省略]",
        "其余同上",
    ],
)
def test_a_placeholder_in_place_of_text_is_refused(placeholder):
    assert severities("".join(FACTS[:4]) + f"{placeholder}\n- A new fact\n") == ["error"]
    assert severities(OLD + f"{placeholder}\n") == []


@pytest.mark.parametrize(
    "line",
    ["- The rest of the API is unchanged in v2", "## Other notes", "- Logs", "- 其他服务的端口保持不变"],
)
def test_a_fact_that_sounds_like_a_placeholder_is_not_one(line):
    assert severities("".join(FACTS[:5]) + line + "\n") == []


def test_a_log_may_grow_and_be_corrected_but_not_lose_an_entry():
    assert severities(OLD + "- More\n", LOG) == []
    assert severities(OLD.replace("approvals", "approvals now").replace("Redis", "Reddis"), LOG) == []
    assert severities("".join(reversed(FACTS)), LOG, before=OLD * 2) == []
    assert severities("".join(FACTS[1:]), LOG) == ["error"]
    assert severities("", LOG) == ["error"]


def test_a_secret_may_be_taken_out_of_a_log():
    assert severities(OLD, LOG, before=f"- CI uses {fake_token()}\n{OLD}") == []


def test_a_redacted_read_is_not_written_back():
    before = f"- CI uses {fake_token()}\n{OLD}"
    assert severities(memlint.redact(before) + "- More\n", before=before) == ["error"]


def test_a_cut_read_is_not_written_back(workspace):
    name = ".dsh/memory/topics/long.md"
    workspace.write(name, "".join(f"- Fact {number} is about item{number * 7}\n" for number in range(900)))
    shown = workspace.memlint("read", "topics/long.md").stdout
    verdict = memlint.validate(path=name, content=shown + "- More\n")
    assert [finding.rule for finding in verdict.errors] == ["data-loss"]


def test_dropping_most_of_another_file_warns_unless_it_has_moved():
    assert severities(FACTS[0]) == ["warning"]
    assert severities("".join(FACTS[:4])) == []
    assert severities(FACTS[0], files={".dsh/memory/topics/moved.md": OLD}) == []


def test_an_edit_may_remove_entries(workspace):
    path, session = workspace.write(LOG, OLD), Session()
    assert (
        session.judge(
            [session.files.write_of(Resolver(session.context).locate(str(path)), FACTS[0], "edit")]
        ).findings
        == []
    )


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("- Merged PR #12 after review\n", "- Merged PR #15 after review\n", False),
        ("- 上午修复了登录页面的问题\n", "- 下午修复了支付页面的问题\n", False),
        (
            f"{'<' * 7} HEAD\n- Fixed it\n{'=' * 7}\n- Shipped\n{'>' * 7} other\n",
            "- Fixed it\n- Shipped\n",
            True,
        ),
    ],
    ids=["a number", "Chinese", "a merge"],
)
def test_a_logs_entry_is_not_kept_by_one_that_resembles_it(workspace, old, new, allowed):
    log = workspace.write(".dsh/memory/2026-09-01.md", old)
    assert memlint.validate(path=log, content=new).allowed == allowed


@pytest.mark.parametrize(
    "text",
    [
        "```py\nclass Port:\n    ...\n```",
        "```js\n// ... existing items\n```",
        "$$\n...\n$$",
        "- Long names are shortened (truncated at 40 bytes)",
        "- The pager prints `[truncated]`",
        "[Why output is truncated](https://example.test/a)",
        "- 日志过长时（已截断）请查看原文件",
    ],
)
def test_code_and_prose_about_truncation_are_no_placeholder(text):
    assert severities("".join(FACTS[:5]) + f"\n{text}\n") == []


def test_a_placeholder_in_place_of_code_is_refused():
    before = "```sh\nmake schema\nmake seed\nmake serve\n```\n"
    assert severities("```sh\n# ... rest unchanged\n```\n", before=before) == ["error"]


def test_a_fragment_in_place_of_a_topic_warns():
    assert severities("- One more\n", ".dsh/memory/a.md", before=f"# Ops\n\n{OLD}") == ["warning"]
