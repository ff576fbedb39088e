import json
import os
import subprocess

import pytest

from tests.support.checking import INDEX, SOURCELESS, assert_one_line_refusal, reported
from tests.support.keys import fake_token
from tests.support.workspace import SCRIPTS

FAULTY = f"{SOURCELESS}- 生产用{fake_token()}，勿改\n"


def test_the_text_report(workspace):
    workspace.write(INDEX, FAULTY)
    done = workspace.memlint()
    lines = done.stdout.splitlines()
    start = next(number for number, line in enumerate(lines) if "[credential]" in line)
    assert lines[start].startswith(f"{INDEX}:2:6: error[credential] ")
    assert lines[start + 1 : start + 3] == ["    2 | - 生产用[redacted]，勿改", "      |         ^^^^^^^^^^"]
    assert lines[start + 3].startswith("      = hint: ")
    assert lines[-1].startswith("1 error, 1 warning in 1 file (")
    assert (done.returncode, done.stderr) == (1, "")


def test_the_json_report(workspace):
    workspace.write(INDEX, SOURCELESS)
    report = json.loads(workspace.memlint("check", "--format", "json").stdout)
    assert (report["version"], report["files"]) == (1, [{"path": INDEX, "layout": "dsh"}])
    (finding,) = report["findings"]
    assert finding.keys() >= {"rule", "severity", "path", "line", "end_line", "column", "message", "hint"}


def test_warnings_fail_only_under_strict(workspace):
    workspace.write(INDEX, SOURCELESS)
    assert [workspace.memlint(*flags).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_verbosity(workspace):
    workspace.write(INDEX, FAULTY)
    assert [workspace.memlint(flag).stdout.count("\n") for flag in ("-q", "-qq")] == [3, 1]
    assert workspace.memlint("-v").stdout.startswith(f"error   {INDEX} (dsh)")


def test_x_stops_at_the_first_failure(workspace):
    workspace.write(INDEX, f"- a {fake_token(1)}\n- b {fake_token(2)}\n")
    assert reported(workspace.memlint("-x", "--format", "json")) == [("credential", 1)]


def test_collect_only_and_durations(workspace):
    workspace.write(INDEX, FAULTY)
    listed = workspace.memlint("--collect-only", "-k", "budget or fence")
    assert (listed.returncode, listed.stdout.splitlines()[-1]) == (0, "collected 1 file and 2 rules")
    assert workspace.memlint("--durations", "3").stdout.count(" ms  ") == 3


def test_limits_from_flags(workspace):
    workspace.write(INDEX, "- one\n- two\n- three\n")
    assert reported(workspace.memlint("--limit-lines", "2", "--format", "json")) == [("budget", 3)]


def test_output_goes_to_the_file_and_the_summary_to_stdout(workspace):
    workspace.write(INDEX, FAULTY)
    done = workspace.memlint("--format", "json", "--output", "reports/out.json")
    assert (
        done.stdout.startswith("1 error")
        and len(json.loads(workspace.read("reports/out.json"))["findings"]) == 2
    )


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("environ", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(workspace, environ, coloured):
    workspace.write(INDEX, SOURCELESS)
    reader, terminal = os.openpty()
    subprocess.run([SCRIPTS / "memlint"], stdout=terminal, env=workspace.environ | environ, check=True)
    assert (b"\x1b[" in os.read(reader, 4096)) == coloured
    os.close(reader), os.close(terminal)


def test_a_long_run_folds_into_one_finding(workspace):
    workspace.write(INDEX, "".join(f"- [2026-09-01] step {number}\n" for number in range(40)))
    (finding,) = json.loads(workspace.memlint("--format", "json").stdout)["findings"]
    assert (finding["line"], finding["count"], finding["last_line"]) == (1, 40, 40)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no memory found"),
        (["absent.md"], "absent.md"),
        (["serch", "x"], "did you mean 'search'"),
        (["--diff", "--format", "json"], "neither --format"),
        (["--frobnicate"], "--frobnicate"),
        (["--format", "yaml"], "invalid choice"),
        (["--limit-lines", "many"], "whole number"),
        (["rules", "budgie"], "did you mean 'budget'"),
    ],
)
def test_what_cannot_be_checked_gets_one_line(workspace, arguments, words):
    assert_one_line_refusal(workspace.memlint(*arguments), words)


@pytest.mark.skipif(os.name == "nt", reason="needs FIFOs and symlinks")
def test_bad_files_are_reported_and_do_not_stop_the_rest(workspace):
    workspace.write(INDEX, SOURCELESS)
    folder = workspace.write(".dsh/memory/topics/binary.md", b"\x00\x01").parent
    (folder / "utf16.md").write_text("text", encoding="utf-16")
    os.mkfifo(folder / "fifo.md")
    (folder / "loop.md").symlink_to("loop.md")
    (folder / "huge.md").touch()
    os.truncate(folder / "huge.md", 5 << 30)
    done = workspace.memlint("--format", "json", "-k", "unreadable or missing-source", timeout=20)
    rules = {os.path.basename(item["path"]): item["rule"] for item in json.loads(done.stdout)["findings"]}
    unreadable = {f"{name}.md": "unreadable" for name in ("binary", "utf16", "fifo", "loop", "huge")}
    assert (done.returncode, rules) == (1, {"MEMORY.md": "missing-source", **unreadable})


def test_a_closed_pipe_is_quiet(workspace):
    workspace.write(INDEX, FAULTY)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([SCRIPTS / "memlint"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_chinese_paths_and_text_in_a_locale_without_them(workspace):
    workspace.write("我的 笔记/.dsh/memory/MEMORY.md", "- [2026-09-01] 发布走 main 分支\n")
    ascii_only = {"LC_ALL": "POSIX", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = workspace.memlint("我的 笔记", env=ascii_only)
    assert done.stdout.startswith("我的 笔记/.dsh/memory/MEMORY.md:1:1: ") and "发布走" in done.stdout


def test_rules_lists_and_explains(workspace):
    workspace.write(".memlint.yaml", "rules: {fence: off, missing-source: error}")
    levels = dict(line.split()[:2] for line in workspace.memlint("rules").stdout.splitlines()[:-2])
    assert [levels[name] for name in ("budget", "fence", "missing-source")] == ["error", "off", "error"]
    assert "limit-lines" in workspace.memlint("rules", "budget").stdout


def test_output_never_overwrites_memory(workspace):
    workspace.write(INDEX, SOURCELESS)
    assert_one_line_refusal(workspace.memlint("--output", INDEX), "would overwrite")
    assert workspace.read(INDEX) == SOURCELESS


def test_a_bad_glob_is_a_config_error(workspace):
    workspace.write(".memlint.yaml", 'exclude: ["[z-a]"]\n')
    assert_one_line_refusal(workspace.memlint(), ".memlint.yaml: exclude")


def test_a_folder_named_build_is_searched_where_it_is_no_build_output(workspace):
    names = [".claude/rules/build/ci.md", "src/build/CLAUDE.md"]
    for name in (*names, "build/CLAUDE.md"):
        workspace.write(name, "- Use pnpm\n")
    assert [
        file["path"] for file in json.loads(workspace.memlint("--format", "json").stdout)["files"]
    ] == names


def test_what_an_editor_or_macos_puts_beside_a_file_is_no_memory(workspace):
    workspace.write(INDEX, "- Use pnpm\n")
    workspace.write(".dsh/memory/._MEMORY.md", b"\x00\x05\x16\x07")
    workspace.write(".claude/rules/._style.md", b"\x00\x05\x16\x07")
    workspace.path(".dsh/memory/.#MEMORY.md").symlink_to("ann@box.1234")
    done = workspace.memlint("--format", "json")
    assert (done.returncode, [file["path"] for file in json.loads(done.stdout)["files"]]) == (0, [INDEX])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_or_closed_stdout(workspace):
    workspace.write(INDEX, "- Use pnpm\n")
    assert_one_line_refusal(workspace.run("sh", "-c", "memlint > /dev/full"), "space")
    done = workspace.run("sh", "-c", "memlint >&-")
    assert (done.returncode, done.stderr) == (0, "")
