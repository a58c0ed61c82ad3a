"""`echo hi`, from the call until its output is back: in Python, and over MCP on stdio."""

import functools
import itertools
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure, Missing, Setting, check, in_turns, timed
from benchmarks.rigs import Host, Tmux, clean_environment, own_hosts, own_tmux

CLEAT = "cleat==0.2.4"
_CALLS = 100


def in_python(setting: Setting) -> Iterator[Figure]:
    def ours(host: Host) -> None:
        check(host.client.run_command("echo hi", "echo").output == "hi\n", "no output")

    def theirs(tmux: Tmux) -> None:
        tmux.run("echo hi")
        check("\nhi\n" in tmux("capture-pane", "-p"), "tmux has no output")

    with own_tmux(setting) as tmux, own_hosts(setting) as hosts:
        for host in hosts.values():
            host.open("echo")
        calls = {engine: functools.partial(ours, host) for engine, host in hosts.items()}
        times = _medians(calls | {"tmux": functools.partial(theirs, tmux)}, setting)
    peer = times.pop("tmux")
    yield Figure("echo hi: Python client", "ms", times, "tmux", peer, 0.5)


def over_mcp(setting: Setting) -> Iterator[Figure]:
    cleat = _install_cleat(setting)
    with own_hosts(setting) as hosts, ExitStack() as stack:
        argv = [sys.executable, "-m", "jupyter_pty", "mcp"]
        calls = {e: stack.enter_context(_mcp_echo(argv, host.env)) for e, host in hosts.items()}
        calls["cleat"] = stack.enter_context(_mcp_echo([cleat], clean_environment(setting.folder)))
        times = _medians(calls, setting)
    peer = times.pop("cleat")
    yield Figure("echo hi: MCP on stdio", "ms", times, "cleat", peer, 1)


def _medians(calls: dict[str, Callable[[], None]], setting: Setting) -> dict[str, float]:
    """Calls come back to back, so that what one leaves for later is paid for by the next."""

    def mean_of_ten(call: Callable[[], None]) -> float:
        return timed(lambda: [call() for _ in range(10)]) / 10

    trials = {name: functools.partial(mean_of_ten, call) for name, call in calls.items()}
    in_turns(trials, 2)
    return in_turns(trials, setting.runs * _CALLS // 10)


def _install_cleat(setting: Setting) -> str:
    """In an environment of its own, which is kept for the next run."""
    folder = Path(__file__).parent.parent / "build" / CLEAT
    if not (folder / "bin/cleat").exists():
        make = [sys.executable, "-m", "venv", str(folder)]
        for argv in (make, [str(folder / "bin/python"), "-m", "pip", "install", CLEAT]):
            if subprocess.run(argv, cwd=setting.folder, capture_output=True).returncode:
                raise Missing(f"{CLEAT} could not be installed")
    return str(folder / "bin/cleat")


@contextmanager
def _mcp_echo(argv: list[str], env: dict[str, str]) -> Iterator[Callable[[], None]]:
    """A client of bare JSON-RPC, so that the time is the server's.

    Like Claude Code and Codex, it opens with `server/discover`, and falls back to `initialize`.
    """
    pipe, ids = subprocess.PIPE, itertools.count()
    with subprocess.Popen(
        argv, env=env, cwd=env["HOME"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as server:

        def send(**message: Any) -> None:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        def ask(method: str, **params: Any) -> Any:
            send(id=next(ids), method=method, params=params)
            return json.loads(server.stdout.readline()).get("result")

        def echo() -> None:
            result = ask("tools/call", name="run_command", arguments={"command": "echo hi"}, **meta)
            text = result["content"][0]["text"]
            check("hi" in text.splitlines() or '"stdout":"hi"' in text, f"{argv[0]} said {text}")

        client = {"name": "bench", "version": "1"}
        about = {"protocolVersion": "2026-07-28", "clientCapabilities": {}, "clientInfo": client}
        meta = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}}
        if ask("server/discover", **meta) is None:
            meta = {}
            ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
            send(method="notifications/initialized")
        yield echo
