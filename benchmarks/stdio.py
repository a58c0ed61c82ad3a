"""An MCP client of bare JSON-RPC, so that what is measured is the server's; and cleat, a peer."""

import itertools
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.figures import Missing

CLEAT = "cleat==0.2.4"
BUILD = Path(__file__).parent.parent / "build"


def install_cleat() -> str:
    """In an environment of its own, which is kept for the next run."""
    folder = BUILD / CLEAT
    if not (folder / "bin/cleat").exists():
        make = [sys.executable, "-m", "venv", str(folder)]
        for argv in (make, [str(folder / "bin/python"), "-m", "pip", "install", CLEAT]):
            if subprocess.run(argv, capture_output=True).returncode:
                raise Missing(f"{CLEAT} could not be installed")
    return str(folder / "bin/cleat")


class Session:
    """Like Claude Code and Codex, it opens with `server/discover`, or else with `initialize`."""

    def __init__(self, server: "subprocess.Popen[bytes]") -> None:
        self._server, self._ids = server, itertools.count()
        client = {"name": "bench", "version": "1"}
        about = {"protocolVersion": "2026-07-28", "clientCapabilities": {}, "clientInfo": client}
        self._meta = {"_meta": {f"io.modelcontextprotocol/{k}": v for k, v in about.items()}}
        self.greeting = self.ask("server/discover")
        if self.greeting is None:
            self._meta = {}
            self.greeting = self.ask(
                "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
            )
            self._send(method="notifications/initialized")

    def ask(self, method: str, **params: Any) -> Any:
        return self.ask_at_once(method, [params])[0]

    def ask_at_once(self, method: str, each: list[dict[str, Any]]) -> list[Any]:
        ids, results = [next(self._ids) for _ in each], {}
        for number, params in zip(ids, each, strict=True):
            self._send(id=number, method=method, params=params | self._meta)
        while len(results) < len(ids):
            if "id" in (message := json.loads(self._server.stdout.readline())):
                results[message["id"]] = message.get("result")
        return [results[number] for number in ids]

    def _send(self, **message: Any) -> None:
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._server.stdin.flush()


@contextmanager
def mcp_session(argv: list[str], env: dict[str, str], cwd: Path | str) -> Iterator[Session]:
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(argv, env=env, cwd=cwd, stdin=pipe, stdout=pipe, stderr=quiet) as server:
        yield Session(server)
