"""Runs a real host against the mock model, and spells each action in that host's tools."""

import json
import os
import subprocess
from uuid import uuid4

import yaml

from tests.support import downloads
from tests.support.mock_model import CHILD_TASK, LEAD_TASK, MockModel


class Host:
    #: The folder of the workspace in which the host starts.
    folder = "."

    def __init__(self, workspace):
        self.workspace = workspace
        #: Further variables for the host.
        self.environ = {}

    def converse(self, *calls):
        with MockModel(calls) as model:
            command, environ = self.start(model.url)
            # Whatever a host would fetch from elsewhere goes to the mock, which serves none of it.
            proxies = {"HTTP_PROXY": model.url, "HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}
            done = self.workspace.run(
                *command, cwd=self.folder, env=environ | proxies | self.environ, timeout=240
            )
        assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
        assert not model.calls, (done.stdout + done.stderr)[-3000:]
        model.stderr = done.stderr
        return model

    def path(self, name):
        return str(self.workspace.path(name))

    def remember(self, arguments):
        return [("mcp__memlint__memory_write", arguments)]


class ClaudeCode(Host):
    name = "claude-code"
    release = "2.1.358"

    @property
    def binary(self):
        packages = downloads.npm(f"@anthropic-ai/claude-code@{self.release}")
        return next(packages.glob("@anthropic-ai/claude-code-linux-*/claude"))

    def start(self, url):
        environ = {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # The mock answers sooner than a server starts.
            "MCP_CONNECTION_NONBLOCKING": "false",
            **dict.fromkeys(("MCP_CONNECT_TIMEOUT_MS", "MCP_TIMEOUT"), "120000"),
        }
        allowed = "--allowedTools=Bash,mcp__memlint,mcp__stemem,mcp__serena,Write,Edit"
        return [self.binary, "-p", LEAD_TASK, "--permission-mode", "acceptEdits", allowed], environ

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
        for folder in (self.workspace.project, self.workspace.path(self.folder).resolve()):
            if f'projects."{folder}"' not in (text := config.read_text() if config.exists() else ""):
                self.workspace.write(config, f'{text}\n[projects."{folder}"]\ntrust_level = "trusted"\n')
                self.workspace.write(config, config.read_text() + self._approvals(binary, url, folder, text))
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

    def _approvals(self, binary, url, folder, config):
        """What a user does with /hooks."""
        space = self.workspace
        requests = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(folder)]}},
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
        hooks = [hook for hook in reply["result"]["data"][0]["hooks"] if hook["key"] not in config]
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


class Copilot(Host):
    name = "copilot"
    #: With a GPT model, Copilot writes through `apply_patch` alone.
    model = "claude-sonnet-4.5"

    def start(self, url):
        binary = next(downloads.npm("@github/copilot@1.0.102").glob("@github/copilot-linux-*/copilot"))
        return [binary, "-p", LEAD_TASK, "--allow-all"], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            # This also trusts the folder, without which a repository's hooks are skipped.
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_WIRE_API": "responses",
            "COPILOT_MODEL": self.model,
        }

    def read(self, name):
        return "view", {"path": self.path(name)}

    def create(self, name, content):
        return "create", {"path": self.path(name), "file_text": content}

    def edit(self, name, old, new):
        return "edit", {"path": self.path(name), "old_str": old, "new_str": new}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}


class CopilotWithPatches(Copilot):
    model = "gpt-5.5"
    create, edit = Codex.create, Codex.edit


class Gemini(Host):
    name = "gemini"

    def start(self, url):
        script = downloads.npm("@google/gemini-cli@0.61.0") / "@google/gemini-cli/bundle/gemini.js"
        path = self.workspace.path("~/.gemini/settings.json")
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        self.workspace.write(
            path, json.dumps(settings | (json.loads(path.read_text()) if path.exists() else {}))
        )
        return [_node(), script, "--yolo", "--model", "gemini-2.5-flash", "-p", LEAD_TASK], {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def read(self, name):
        return "read_file", {"file_path": self.path(name)}

    def create(self, name, content):
        return "write_file", {"file_path": self.path(name), "content": content}

    def edit(self, name, old, new):
        fields = {"file_path": self.path(name), "old_string": old, "new_string": new}
        return "replace", {"instruction": "Change it", **fields}

    def shell(self, command):
        return "run_shell_command", {"command": command}


class Hermes(Host):
    name = "hermes"

    def start(self, url):
        path = self.workspace.path("~/.hermes/config.yaml")
        config = (yaml.safe_load(path.read_text()) if path.exists() else None) or {}
        config["model"] = {
            "provider": "custom",
            "default": "mock",
            "base_url": f"{url}/v1",
            "api_key": "dummy",
            "context_length": 200_000,
        }
        config["security"] = {"tirith_enabled": False, "allow_lazy_installs": False}
        config["model_catalog"] = {"enabled": False}
        self.workspace.write(path, yaml.safe_dump(config))
        binary = downloads.pip("hermes-agent==0.19.0") / "hermes"
        return [binary, "--toolsets", "file,memory", "--oneshot", LEAD_TASK], {"HERMES_ACCEPT_HOOKS": "1"}

    def read(self, name):
        return "read_file", {"path": self._relative(name)}

    def create(self, name, content):
        return "write_file", {"path": self._relative(name), "content": content}

    def edit(self, name, old, new):
        return "patch", {
            "mode": "replace",
            "path": self._relative(name),
            "old_string": old,
            "new_string": new,
        }

    def _relative(self, name):
        return os.path.relpath(self.path(name), self.path(self.folder))


class OpenClaw(Host):
    name = "openclaw"

    def start(self, url):
        script = downloads.npm("openclaw@2026.9.6") / "openclaw/openclaw.mjs"
        models = [{"id": "mock", "name": "mock", "contextWindow": 200_000, "maxTokens": 4096}]
        provider = {"baseUrl": f"{url}/v1", "apiKey": "dummy", "api": "openai-completions", "models": models}
        agent = {"model": {"primary": "mock/mock"}, "workspace": os.path.normpath(self.path(self.folder))}
        config = {
            "models": {"providers": {"mock": provider}, "catalogRefresh": {"enabled": False}},
            "agents": {"defaults": agent | {"skipBootstrap": True}},
            "plugins": {"slots": {"memory": "none"}},
            "logging": {"file": str(self.workspace.home / "openclaw.log")},
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
        }
        path = self.workspace.path("~/.openclaw/openclaw.json")
        config["plugins"] |= json.loads(path.read_text())["plugins"]
        path.write_text(json.dumps(config))
        command = [_node(), script, "agent", "--local", "--session-id", str(uuid4()), "--message", LEAD_TASK]
        return command, {
            "OPENCLAW_NO_AUTO_UPDATE": "1",
            "DO_NOT_TRACK": "1",
            "TMPDIR": str(self.workspace.home),
        }

    _relative = Hermes._relative

    def read(self, name):
        return "read", {"path": self._relative(name)}

    def create(self, name, content):
        return "write", {"path": self._relative(name), "content": content}

    def edit(self, name, old, new):
        return "edit", {"path": self._relative(name), "edits": [{"oldText": old, "newText": new}]}


def _node():
    return downloads.conda("nodejs=24") / "node"
