"""`echo hi`, from the call until its output is back: in Python, and over MCP on stdio."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client

from benchmarks.figures import Figure, Setting, check, in_turns, timed
from benchmarks.rigs import Host, Tmux, clean_environment, need, own_host, own_hosts, own_tmux
from benchmarks.stdio import install_cleat

_CALLS = 100

Repeat = Callable[[int], None]
"""Makes a call so many times."""


def in_python(setting: Setting) -> Iterator[Figure]:
    def ours(host: Host, times: int) -> None:
        for _ in range(times):
            check(host.client.run_command("echo hi", "echo").output == "hi\n", "no output")

    def theirs(tmux: Tmux, times: int) -> None:
        for _ in range(times):
            tmux.run("echo hi")
            check("\nhi\n" in tmux("capture-pane", "-p"), "tmux has no output")

    with own_tmux(setting) as tmux, own_hosts(setting) as hosts:
        for host in hosts.values():
            host.open("echo")
        calls = {engine: functools.partial(ours, host) for engine, host in hosts.items()}
        times = _medians(calls | {"tmux": functools.partial(theirs, tmux)}, setting)
    peer = times.pop("tmux")
    yield Figure("echo hi: Python client", "ms", times, "tmux", peer, 0.5)


def long_in_zsh(setting: Setting) -> Iterator[Figure]:
    """A here-document of 1 MB, all of it characters that mean something to a shell."""
    need("zsh")
    command, engine = f"wc -c <<'END'\n{'(){};&|<>$' * 100_000}\nEND", setting.engines[0]
    with own_host(setting, engine) as host:
        (host.home / ".zshrc").touch()

        def run(shell: str) -> None:
            check(host.client.run_command(command, shell).output == "1000001\n", "it was cut")

        for shell in ("bash", "zsh"):
            with host.current():
                host.client.create_terminal(shell, shell=shell)
        trials = {s: functools.partial(timed, functools.partial(run, s)) for s in ("bash", "zsh")}
        times = in_turns(trials, setting.runs + 2)
    yield Figure("A command of 1 MB in zsh", "s", {engine: times["zsh"]}, "bash", times["bash"], 2)


def over_mcp(setting: Setting) -> Iterator[Figure]:
    cleat = install_cleat()
    with own_hosts(setting) as hosts, ExitStack() as stack:
        argv = [sys.executable, "-m", "jupyter_pty", "mcp"]
        calls = {e: stack.enter_context(_mcp_echo(argv, host.env)) for e, host in hosts.items()}
        calls["cleat"] = stack.enter_context(_mcp_echo([cleat], clean_environment(setting.folder)))
        times = _medians(calls, setting)
    peer = times.pop("cleat")
    yield Figure("echo hi: MCP on stdio", "ms", times, "cleat", peer, 1)


def _medians(calls: dict[str, Repeat], setting: Setting) -> dict[str, float]:
    """Calls come back to back, so that what one leaves for later is paid for by the next."""

    def mean_of_ten(call: Repeat) -> float:
        return timed(lambda: call(10)) / 10

    trials = {name: functools.partial(mean_of_ten, call) for name, call in calls.items()}
    in_turns(trials, 2)
    return in_turns(trials, setting.runs * _CALLS // 10)


@contextmanager
def _mcp_echo(argv: list[str], env: dict[str, str]) -> Iterator[Repeat]:
    """Through the SDK's client, which opens with `server/discover` as Claude Code and Codex do."""
    server = StdioServerParameters(command=argv[0], args=argv[1:], env=env, cwd=env["HOME"])
    with (
        open(os.devnull, "w") as log,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(stdio_client(server, log))) as client,
    ):

        async def echo(times: int) -> None:
            for _ in range(times):
                result = await client.call_tool("run_command", {"command": "echo hi"})
                text = result.content[0].text
                check("hi" in text.splitlines() or '"stdout":"hi"' in text, f"{argv} said {text}")

        yield functools.partial(portal.call, echo)
