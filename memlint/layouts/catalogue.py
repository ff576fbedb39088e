"""The names by which hosts' memory is known. In a folder's pattern, `*` is the rest of one name."""

LAYOUT_NAMES = (
    "dsh",
    "claude-code",
    "codex",
    "openclaw",
    "hermes",
    "gemini",
    "serena",
    "memory-bank",
    "workbuddy",
    "codebuddy",
    "cursor",
    "windsurf",
    "copilot",
    "kiro",
    "roo",
    "kilocode",
    "devin",
    "trae",
    "junie",
    "amazonq",
    "augment",
    "qwen",
    "opencode",
    "generic",
)

INDEX = "MEMORY.md"
ROUTES = "routes.tsv"
DSH_STORE = ".dsh/memory"
AUTO_MEMORY = ".claude/projects/*/memory"
AGENT_MEMORY = (".claude/agent-memory/*", ".claude/agent-memory-local/*")
OPENCLAW_WORKSPACE = ".openclaw/workspace"
GEMINI_MEMORY = ".gemini/tmp/*/memory"

#: Folders that are stores.
STORES = {
    DSH_STORE: "dsh",
    AUTO_MEMORY: "claude-code",
    **dict.fromkeys([*AGENT_MEMORY, ".claude/memory"], "claude-code"),
    **dict.fromkeys([".codex/memories", ".codex/memories_v2"], "codex"),
    **dict.fromkeys([OPENCLAW_WORKSPACE, f"{OPENCLAW_WORKSPACE}-*"], "openclaw"),
    **dict.fromkeys([".hermes/memories", ".hermes/profiles/*/memories"], "hermes"),
    GEMINI_MEMORY: "gemini",
    ".serena/memories": "serena",
    "memory-bank": "memory-bank",
    ".workbuddy/memory": "workbuddy",
    ".codebuddy/memory": "codebuddy",
}
#: Folders of instruction files.
RULE_FOLDERS = {
    ".claude/rules": "claude-code",
    ".cursor/rules": "cursor",
    ".windsurf/rules": "windsurf",
    ".codeium/windsurf/memories": "windsurf",
    **dict.fromkeys([".github/instructions", ".copilot/instructions"], "copilot"),
    ".codebuddy/rules": "codebuddy",
    ".clinerules": "memory-bank",
    ".kiro/steering": "kiro",
    **dict.fromkeys([".roo/rules", ".roo/rules-*"], "roo"),
    **dict.fromkeys([".kilocode/rules", ".kilocode/rules-*"], "kilocode"),
    ".devin/rules": "devin",
    ".trae/rules": "trae",
    **dict.fromkeys([".junie/rules", ".junie/guidelines"], "junie"),
    ".amazonq/rules": "amazonq",
    ".augment/rules": "augment",
}
#: Instruction files, in any folder.
INSTRUCTION_FILES = {
    **dict.fromkeys(["AGENTS.md", "AGENTS.override.md"], "codex"),
    **dict.fromkeys(["AGENTS.local.md", "PROJECT_CONTEXT.md"], "dsh"),
    **dict.fromkeys(["CLAUDE.md", "CLAUDE.local.md"], "claude-code"),
    **dict.fromkeys([".hermes.md", "HERMES.md"], "hermes"),
    "GEMINI.md": "gemini",
    "CODEBUDDY.md": "codebuddy",
    ".cursorrules": "cursor",
    ".windsurfrules": "windsurf",
    ".clinerules": "memory-bank",
    "copilot-instructions.md": "copilot",
    "QWEN.md": "qwen",
    ".roorules": "roo",
}
#: Instruction files that their folder's name gives to a host.
FILES_IN_FOLDERS = {
    (".junie", "guidelines.md"): "junie",
    (".junie", "AGENTS.md"): "junie",
    ("opencode", "AGENTS.md"): "opencode",
}
#: At the top of a project these are meant as instructions in any letter case.
RIGHT_CASE = {name.lower(): name for name in ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")}
#: Folders under HOME that hold the user's own instruction files.
USER_FOLDERS = (
    ".claude",
    ".codex",
    ".gemini",
    ".hermes",
    ".codebuddy",
    ".workbuddy",
    ".copilot",
    ".qwen",
    ".config/opencode",
)
PERSONA_FILES = frozenset(["SOUL.md", "IDENTITY.md"])
#: What an OpenClaw workspace loads, in the order in which its budget is spent.
BOOTSTRAP_FILES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", INDEX)
#: What stands beside an index by convention.
COMPANIONS = frozenset([*BOOTSTRAP_FILES, "TOOLS.md", "HEARTBEAT.md"])
#: The typed files of DSH's global store, with the `type` of each.
GLOBAL_FILES = {
    "profile.md": "user",
    "preferences.md": "preference",
    "projects.md": "project",
    "decisions.md": "decision",
    "lessons.md": "lesson",
    "inbox.md": "reference",
}
#: Hosts that find a topic file through the index alone.
NEED_AN_INDEX = frozenset(["dsh", "claude-code", "gemini", "generic"])

#: Variables that move a host's folder away from HOME.
MOVED_FOLDERS = {
    "DSH_MEMORY_HOME": DSH_STORE,
    "OPENCLAW_WORKSPACE_DIR": OPENCLAW_WORKSPACE,
    "CLAUDE_CONFIG_DIR": ".claude",
    "CODEX_HOME": ".codex",
    "HERMES_HOME": ".hermes",
    "OPENCLAW_STATE_DIR": ".openclaw",
    "SERENA_HOME": ".serena",
    "COPILOT_HOME": ".copilot",
    "XDG_CONFIG_HOME": ".config",
}

MARKDOWN = (".md", ".mdc", ".markdown")
#: Text that is neither Markdown nor source code.
DATA = (".txt", ".tsv", ".csv", ".json", ".jsonl", ".yaml", ".yml", ".toml")
MEMORY_FOLDERS = frozenset(["memory", "memories"])
NOT_WALKED = frozenset(
    "node_modules bower_components .git .hg .svn .venv venv .tox .nox site-packages __pycache__ .mypy_cache "
    ".pytest_cache .ruff_cache .cache .next .nuxt .turbo .gradle .terraform .yarn .pnpm-store vendor Pods "
    "target dist build".split()
)


def fixed_part(pattern: str) -> str:
    """The folders of a pattern that come before its `*`."""
    return pattern.partition("*")[0].rpartition("/")[0] if "*" in pattern else pattern
