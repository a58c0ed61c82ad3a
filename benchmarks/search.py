"""Print a generated log in a real terminal, then measure its search, reads, disk and erasure.

Searches run in turns with ripgrep on the same text, and both must find the same lines.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from jupyter_pty import Client
from jupyter_pty.client.control import stop_host

HASH = "9f86d081884c7d659a2feaa0c55ad015"
RARE_LINES = [
    "ERROR the checkpoint shard went missing",
    f"INFO worker-3 stored request={HASH}",
    "WARN worker-9 ran out of memory after 8192 MiB",
]
QUERIES = {
    "rare phrase": ("checkpoint shard went missing", False),
    "hash": (HASH, False),
    "regex with a literal": (r"out of memory after \d+ MiB", True),
}
COMMON_WORD = "stored"
_VERBS = ["stored", "fetched", "queued", "retried", "served", "dropped", "merged", "parsed"]


@dataclass(kw_only=True)
class Figures:
    """Times are medians, in seconds."""

    lines: int
    raw_bytes: int
    disk_bytes: int
    flood: float
    peak_memory: int
    searches: dict[str, tuple[float, float]]
    """For each query, our time and ripgrep's."""
    common_word: float
    read: float
    read_raw: float
    idle_bytes_written: int
    delete: float


def write_log(path: Path, lines: int) -> None:
    """A service's log, a third of which is random digits, with three lines that occur once."""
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


@contextmanager
def own_host(folder: Path) -> Iterator[Client]:
    before = dict(os.environ)
    os.environ.update(HOME=str(folder), JUPYTER_PTY_DIR=str(folder / "state"))
    try:
        with Client() as client:
            yield client
    finally:
        stop_host(force=True)
        os.environ.clear()
        os.environ.update(before)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(work: Callable[[], object], runs: int) -> float:
    return statistics.median(timed(work) for _ in range(runs))


def compare(client: Client, log: Path, query: str, regex: bool, runs: int) -> tuple[float, float]:
    def ours() -> list[str]:
        found = client.search_output(query, regex=regex)
        return [match.text for match in found.matches] + ["unfinished"] * bool(found.next_page)

    def ripgrep() -> list[str]:
        command = ["rg", "--no-config", *([] if regex else ["-F"]), query, str(log)]
        return subprocess.check_output(command, text=True).splitlines()

    if ours() != ripgrep():
        raise SystemExit(f"The search for {query!r} does not find what ripgrep finds.")
    mine, theirs = zip(*((timed(ours), timed(ripgrep)) for _ in range(runs)), strict=True)
    return statistics.median(mine), statistics.median(theirs)


def written_while_idle(host: psutil.Process) -> int:
    time.sleep(3)  # The log of the last writes is folded into the file.
    before = host.io_counters().write_bytes
    time.sleep(3)
    return int(host.io_counters().write_bytes - before)


def peak_memory(host: psutil.Process) -> int:
    status = Path(f"/proc/{host.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def measure(lines: int, runs: int = 9) -> Figures:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as name, own_host(Path(name)) as client:
        log = Path(name, "service.log")
        write_log(log, lines)
        client.create_terminal("log", shell="bash", cwd=name)
        client.run_command("true", "log")
        host = psutil.Process(client.health_report().host_pid)

        def read(raw: bool) -> None:
            client.read_output("log", since=chance.randrange(lines), head=50, raw=raw)

        return Figures(
            lines=lines,
            flood=timed(lambda: client.run_command(f"cat {log.name}", "log")),
            raw_bytes=client.terminal_status("log").bytes,
            idle_bytes_written=written_while_idle(host),
            disk_bytes=client.health_report().history_bytes,
            searches={name: compare(client, log, *query, runs) for name, query in QUERIES.items()},
            common_word=median(lambda: client.search_output(COMMON_WORD), runs),
            read=median(lambda: read(raw=False), 10 * runs),
            read_raw=median(lambda: read(raw=True), 10 * runs),
            peak_memory=peak_memory(host),
            delete=timed(lambda: client.delete_terminal("log")),
        )


def report(full: Figures, tenth: Figures) -> None:
    print(f"{full.lines:,} lines, {full.raw_bytes / 1e6:,.0f} MB")
    for name, (ours, theirs) in full.searches.items():
        times = f"{ours * 1000:.1f} ms, ripgrep {theirs * 1000:.1f} ms"
        print(f"{name:28}{times}: {theirs / ours:.1f} times as fast")
    print(f"{'20 hits of a common word':28}{full.common_word * 1000:.1f} ms")
    for name, large, small in (
        ("reading 50 lines", full.read, tenth.read),
        ("reading them raw", full.read_raw, tenth.read_raw),
    ):
        print(f"{name:28}{large * 1000:.1f} ms: {large / small:.2f} times that at a tenth")
    print(f"{'disk':28}{full.disk_bytes / full.raw_bytes:.2f} times the raw size")
    print(f"{'flood':28}{full.raw_bytes / full.flood / 1e6:.0f} MB/s through the PTY")
    print(f"{'peak memory':28}{full.peak_memory / 1e6:.0f} MB")
    print(f"{'written while idle':28}{full.idle_bytes_written} bytes")
    print(f"{'deleting the terminal':28}{full.delete:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    if not shutil.which("rg"):
        raise SystemExit("ripgrep is the peer in this benchmark. Install it first.")
    report(measure(options.lines, options.runs), measure(options.lines // 10, options.runs))


if __name__ == "__main__":
    main()
