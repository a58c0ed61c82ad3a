"""How long each interface takes to start."""

import functools
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

from benchmarks.figures import Figure, Setting, check, in_turns, timed
from benchmarks.rigs import Host, own_host, own_jupyter, stopped_host

_LOAD_EXTENSION = """
import time
from ipykernel.inprocess.manager import InProcessKernelManager

manager = InProcessKernelManager()
manager.start_kernel()
start = time.perf_counter()
manager.kernel.shell.run_line_magic("load_ext", "jupyter_pty")
print(time.perf_counter() - start)
"""
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}
_MCP_OPENING: list[dict[str, object]] = [
    {"id": 1, "method": "initialize", "params": _HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def measure(setting: Setting) -> Iterator[Figure]:
    def medians(trial: Callable[[Setting, str], float]) -> dict[str, float]:
        trials = {engine: functools.partial(trial, setting, engine) for engine in setting.engines}
        return in_turns(trials, setting.runs + 2)

    yield Figure("Start: jupyter-pty list, host up", "s", medians(_list), most=0.3)
    yield Figure("Start: first command, no host", "s", medians(_first_command), most=1)
    yield Figure("Start: MCP until its tool list", "s", medians(_tool_list), most=0.5)
    yield Figure("Start: %load_ext", "s", medians(_load_extension), most=0.3)
    # The server does not start the host, so the engine has no part in this.
    with stopped_host(setting, setting.engines[0]) as host:
        # It is a small difference of long times, so it is taken within pairs. Each leads in turn.
        pairs = [
            {extended: _jupyter(host, extended=extended) for extended in order}
            for order in [(True, False), (False, True)] * (3 * setting.runs + 1)
        ]
    added = dict.fromkeys(setting.engines, statistics.median(p[True] - p[False] for p in pairs))
    remark = f"to {statistics.median(pair[False] for pair in pairs):.2f} s"
    yield Figure("Start: added to JupyterLab's", "s", added, most=0.2, remark=remark)


def _run(host: Host, *argv: str) -> bytes:
    done = subprocess.run(argv, env=host.env, cwd=host.home, input=b"", capture_output=True)
    check(done.returncode == 0, f"{argv[0]} said {done.stderr.decode()}")
    return done.stdout


def _list(setting: Setting, engine: str) -> float:
    with own_host(setting, engine) as host:
        host.open("one")
        return timed(lambda: _run(host, "jupyter-pty", "list"))


def _first_command(setting: Setting, engine: str) -> float:
    with stopped_host(setting, engine) as host:
        return timed(lambda: _run(host, "jupyter-pty", "run", "echo", "hi"))


def _tool_list(setting: Setting, engine: str) -> float:
    with stopped_host(setting, engine) as host:
        start, pipe = time.perf_counter(), subprocess.PIPE
        argv = ["jupyter-pty", "mcp"]
        with subprocess.Popen(argv, env=host.env, cwd=host.home, stdin=pipe, stdout=pipe) as server:
            assert server.stdin and server.stdout
            for message in _MCP_OPENING:
                server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                server.stdin.flush()
                answer = server.stdout.readline() if "id" in message else b""
            check(b"run_command" in answer, "the server listed no tools")
            return time.perf_counter() - start


def _load_extension(setting: Setting, engine: str) -> float:
    with stopped_host(setting, engine) as host:
        return float(_run(host, sys.executable, "-c", _LOAD_EXTENSION))


def _jupyter(host: Host, *, extended: bool) -> float:
    with own_jupyter(host, extended=extended) as server:
        return server.start_time
