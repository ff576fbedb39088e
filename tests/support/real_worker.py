"""The real claude-mem worker, with a scratch folder, a port of its own and no LLM."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from tests.support import downloads


class Worker:
    def __init__(self, port, data):
        self.port, self.data = port, data

    def request(self, path, body=None, method=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=600)
        method = method or ("GET" if body is None else "POST")
        connection.request(method, path, body and json.dumps(body), {"content-type": "application/json"})
        response = connection.getresponse()
        text = response.read()
        connection.close()
        if response.status != 200:
            raise OSError(f"{response.status}: {text[:300]}")
        return json.loads(text)

    def all_bytes(self):
        return b"".join(path.read_bytes() for path in self.data.rglob("*") if path.is_file())


@contextmanager
def running_worker(home):
    modules = downloads.npm("claude-mem@13.25.3", "bun@1.5.0")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        worker = Worker(probe.getsockname()[1], home / ".claude-mem")
    (empty := home / "empty").mkdir(parents=True)
    environ = {
        # With `ps` on its PATH, the worker would end other programs' chroma processes.
        "PATH": str(empty),
        "HOME": str(home),
        "CLAUDE_MEM_DATA_DIR": str(worker.data),
        "CLAUDE_MEM_WORKER_PORT": str(worker.port),
        "CLAUDE_MEM_CHROMA_ENABLED": "false",
        "CLAUDE_CODE_PATH": str(empty / "absent"),
        "DO_NOT_TRACK": "1",
    }
    bun = min(modules.glob("@oven/bun-linux-*/bin/bun"), key=lambda path: len(str(path)))
    command = [bun, "--no-install", modules / "claude-mem/plugin/scripts/worker-service.cjs", "--daemon"]
    with subprocess.Popen(
        command, env=environ, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            for _ in range(600):
                with suppress(OSError):
                    worker.request("/api/readiness")
                    break
                time.sleep(0.1)
            assert worker.request("/api/health")["pid"] == process.pid
            yield worker
        finally:
            process.terminate()
