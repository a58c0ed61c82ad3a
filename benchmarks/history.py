"""A gigabyte of a log: searching it, its room on disk, and what it does to other calls."""

import functools
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.figures import Figure, Setting, check, in_turns, timed
from benchmarks.rigs import Host, need, own_hosts
from jupyter_pty.client.streams.opening import open_stream

LINES = 10_000_000
HASH = "9f86d081884c7d659a2feaa0c55ad015"
RARE_LINES = [
    "ERROR the checkpoint shard went missing",
    f"INFO worker-3 stored request={HASH}",
    "WARN worker-9 ran out of memory after 8192 MiB",
]
QUERIES = {
    "a rare phrase": ("checkpoint shard went missing", False),
    "a hash": (HASH, False),
    "a regex with a literal": (r"out of memory after \d+ MiB", True),
}
_VERBS = ["stored", "fetched", "queued", "retried", "served", "dropped", "merged", "parsed"]
_NOISE = 1.1
"""Two medians of the same work differ by up to this factor."""

_chance = random.Random(0)


def write_log(path: Path, lines: int) -> None:
    """A third of it is random digits, and three of its lines occur once."""
    chance = random.Random(0)
    rare = {lines * (place + 1) // 5: line for place, line in enumerate(RARE_LINES)}
    with path.open("w") as file:
        for number in range(lines):
            bits = chance.getrandbits(40)
            line = rare.get(number) or (
                f"INFO worker-{bits & 15} {_VERBS[bits >> 4 & 7]} "
                f"request={chance.getrandbits(128):032x} in {(bits >> 8) % 99999 / 100} ms"
            )
            file.write(f"{number / 1000:.3f} {line}\n")


def measure(setting: Setting) -> Iterator[Figure]:
    need("rg")
    log, tenth = setting.folder / "log", setting.folder / "tenth"
    write_log(log, LINES)
    write_log(tenth, LINES // 10)
    with own_hosts(setting) as hosts, own_hosts(setting) as small_hosts:
        for each, path in ((hosts, log), (small_hosts, tenth)):
            for host in each.values():
                host.open("log")
                host.client.run_command(f"cat {path}", "log")
        time.sleep(2)  # The log of the last writes is folded into the file.
        disk = {e: h.client.health_report().history_bytes / _printed(h) for e, h in hosts.items()}
        yield Figure("Disk: to the raw size", "x", disk, most=0.6)
        yield from _searches(hosts, log, 3 * setting.runs)
        for name, (call, rounds) in _CALLS.items():
            for host in (*hosts.values(), *small_hosts.values()):
                _cache(host.home / "state/history.db")
            yield from _growth(name, call, hosts, small_hosts, rounds * setting.runs)
        for host in hosts.values():
            while _printed(host) < 1e9:
                host.client.run_command(f"cat {tenth}", "log")
        peaks = {engine: host.peak_memory() for engine, host in hosts.items()}
        yield Figure("Peak memory: 1 GB, and all these calls", "MB", peaks, most=90e6)
        times = {
            e: timed(functools.partial(h.client.delete_terminal, "log")) for e, h in hosts.items()
        }
        yield Figure("Deleting that terminal", "s", times)


def _cache(path: Path) -> None:
    """Some virtual machines drop idle pages, and then only the older history would be on disk."""
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


def _printed(host: Host) -> int:
    return host.client.terminal_status("log").bytes


def _searches(hosts: dict[str, Host], log: Path, runs: int) -> Iterator[Figure]:
    def ours(host: Host, query: str, regex: bool) -> list[str]:
        found = host.client.search_output(query, regex=regex)
        return [match.text for match in found.matches] + ["more"] * bool(found.next_page)

    def ripgrep(query: str, regex: bool) -> list[str]:
        command = ["rg", "--no-config", *([] if regex else ["-F"]), query, str(log)]
        return subprocess.check_output(command, text=True).splitlines()

    def medians(calls: dict[str, Callable[[], object]]) -> dict[str, float]:
        return in_turns({k: functools.partial(timed, call) for k, call in calls.items()}, runs)

    for name, query in QUERIES.items():
        calls = {engine: functools.partial(ours, host, *query) for engine, host in hosts.items()}
        check(all(call() == ripgrep(*query) for call in calls.values()), f"{name} was not found")
        times = medians(calls | {"rg": functools.partial(ripgrep, *query)})
        peer = times.pop("rg")
        yield Figure(f"Search: {name}", "ms", times, "ripgrep", peer, 0.1)
    calls = {e: functools.partial(ours, host, _VERBS[0], False) for e, host in hosts.items()}
    check(all(len(call()) == 21 for call in calls.values()), "a common word was not found")
    yield Figure("Search: 20 hits of a common word", "ms", medians(calls), most=0.02)


def _growth(
    name: str,
    call: Callable[[Host], float],
    hosts: dict[str, Host],
    small_hosts: dict[str, Host],
    runs: int,
) -> Iterator[Figure]:
    ratios, remarks = {}, []
    for engine, host in hosts.items():
        # A ratio within each round leaves out the machine's changes of pace. A host answers sooner
        # when it has just answered, so each round has one such call of either host.
        pairs = []
        for _ in range(runs):
            whole, tenth = call(host), call(small_hosts[engine])
            next_tenth, next_whole = call(small_hosts[engine]), call(host)
            pairs.append(((whole + next_whole) / 2, (tenth + next_tenth) / 2))
        ratios[engine] = statistics.median(whole / tenth for whole, tenth in pairs)
        remarks.append(f"{statistics.median(whole for whole, _ in pairs) * 1000:.1f} ms")
    yield Figure(
        f"Ten times the history: {name}", "x", ratios, most=_NOISE, remark=", ".join(remarks)
    )


def _read(host: Host, *, raw: bool = False) -> float:
    since = _chance.randrange(host.client.terminal_status("log").lines - 50)
    return timed(lambda: host.client.read_output("log", since=since, head=50, raw=raw))


def _attach(host: Host) -> float:
    start = time.perf_counter()
    with open_stream(host.client, "log", {"read_only": True}) as stream:
        next(message for message in stream if isinstance(message, bytes))
        return time.perf_counter() - start


_CALLS: dict[str, tuple[Callable[[Host], float], int]] = {
    "reading 50 lines": (_read, 100),
    "reading them raw": (functools.partial(_read, raw=True), 100),
    "attaching": (_attach, 10),
    "a checkpoint": (lambda host: timed(lambda: host.client.add_checkpoint(terminal="log")), 10),
}
"""Each with its rounds. Reads need more: their time depends on where in a block they fall."""
