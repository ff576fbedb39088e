"""Runs a real host against the mock model, and spells each action in that host's tools."""

import json
import subprocess

from tests.support import downloads
from tests.support.mock_model import CHILD_TASK, LEAD_TASK, MockModel


class Host:
    def __init__(self, workspace):
        self.workspace = workspace

    def converse(self, *calls):
        with MockModel(calls) as model:
            command, environ = self.start(model.url)
            done = self.workspace.run(*command, env=environ, timeout=240)
        assert done.returncode == 0, done.stderr[-3000:]
        assert not model.calls, done.stderr[-3000:]
        model.stderr = done.stderr
        return model

    def path(self, name):
        return str(self.workspace.path(name))

    def remember(self, arguments):
        return [("mcp__memlint__memory_write", arguments)]


class ClaudeCode(Host):
    name = "claude-code"

    def start(self, url):
        binary = next(
            downloads.npm("@anthropic-ai/claude-code@2.1.358").glob(
                "@anthropic-ai/claude-code-linux-*/claude"
            )
        )
        environ = {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        allowed = "--allowedTools=Bash,mcp__memlint,mcp__stemem"
        return [binary, "-p", LEAD_TASK, "--permission-mode", "acceptEdits", allowed], environ

    def read(self, name):
        return "Read", {"file_path": self.path(name)}

    def create(self, name, content):
        return "Write", {"file_path": self.path(name), "content": content}

    def edit(self, name, old, new):
        return "Edit", {"file_path": self.path(name), "old_string": old, "new_string": new}

    def shell(self, command):
        return "Bash", {"command": command, "description": "Run it"}

    def delegate(self):
        return [
            (
                "Agent",
                {
                    "description": "Help",
                    "prompt": CHILD_TASK,
                    "subagent_type": "general-purpose",
                    "run_in_background": False,
                },
            )
        ]


class Dsh(Host):
    name = "dsh"

    def __init__(self, workspace):
        super().__init__(workspace)
        workspace.environ["DSH_HOME"] = str(workspace.home / ".dsh")

    def start(self, url):
        binary = downloads.pip("deepseek-harness-runtime-bin==0.2.1rc2") / "dsh"
        environ = {"DSH_TELEMETRY_DISABLED": "1", "DEEPSEEK_API_KEY": "dummy", "DEEPSEEK_BASE_URL": url}
        return [binary, "--profile", "headless", LEAD_TASK], environ

    def read(self, name):
        return "read", {"file_path": name}

    def create(self, name, content):
        return "write", {"file_path": name, "content": content}

    def edit(self, name, old, new):
        return "edit", {"file_path": name, "old_string": old, "new_string": new}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def delegate(self):
        return [("subagent", {"description": "Help", "prompt": CHILD_TASK}), self.shell("sleep 3")]


class Codex(Host):
    name = "codex"

    def start(self, url):
        binary = next(downloads.npm("@openai/codex@0.177.4").glob("@openai/codex-linux-*/vendor/*/bin/codex"))
        config = self.workspace.path("~/.codex/config.toml")
        if "trust_level" not in (text := config.read_text() if config.exists() else ""):
            self.workspace.write(
                config, f'{text}\n[projects."{self.workspace.project}"]\ntrust_level = "trusted"\n'
            )
            self.workspace.write(config, config.read_text() + self._approvals(binary, url))
        return [binary, "exec", *self._options(url), "--sandbox", "danger-full-access", LEAD_TASK], {
            "MOCK_KEY": "dummy"
        }

    @staticmethod
    def _options(url):
        provider = f'{{name = "mock", base_url = "{url}/v1", wire_api = "responses", env_key = "MOCK_KEY"}}'
        settings = (
            'model="gpt-5.5"',
            'model_provider="mock"',
            f"model_providers.mock={provider}",
            "analytics.enabled=false",
            "features.plugins=false",
        )
        return [word for setting in settings for word in ("-c", setting)]

    def _approvals(self, binary, url):
        """What a user does with /hooks."""
        space = self.workspace
        requests = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(space.project)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            [binary, "app-server", *self._options(url)],
            cwd=space.project,
            env=space.environ,
            text=True,
            **pipes,
        ) as server:
            server.stdin.write("".join(json.dumps(request) + "\n" for request in requests))
            server.stdin.flush()
            reply = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
            server.kill()
        hooks = reply["result"]["data"][0]["hooks"]
        return "".join(
            f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n' for hook in hooks
        )

    def read(self, name):
        return self.shell(f"cat {name}")

    def create(self, name, content):
        lines = "".join(f"+{line}\n" for line in content.splitlines())
        return "apply_patch", f"*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch\n"

    def edit(self, name, old, new):
        lines = "".join(f"+{line}\n" for line in new.splitlines())
        return "apply_patch", f"*** Begin Patch\n*** Update File: {name}\n@@\n-{old}\n{lines}*** End Patch\n"

    def shell(self, command):
        return "exec_command", {"cmd": command, "login": False}

    def remember(self, arguments):
        # Codex does not wait for its servers, and a real model is slower than the mock.
        return [self.shell("sleep 4"), ("mcp__memlint.memory_write", arguments)]

    def delegate(self):
        return [("multi_agent_v1.spawn_agent", {"message": CHILD_TASK}), self.shell("sleep 3")]
