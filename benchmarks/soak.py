"""A hundred terminals under load, while the host and the Jupyter server are killed at random.

    python benchmarks/soak.py [MINUTES] [SEED]

30 count at 20 lines a second, 20 take short commands, 2 take floods and the rest idle, beside
searches and five viewers. History is limited to 100 MB, so that pruning takes part.

It uses a state folder and a server of its own, and exits with 1 if any promise was broken.
"""

import collections
import contextlib
import itertools
import os
import random
import re
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from websockets.exceptions import WebSocketException

from jupyter_pty import Client, PtyError
from jupyter_pty.client.control import stop_host
from jupyter_pty.client.streams.opening import open_stream

COUNTERS, WORKERS, FLOODS, IDLE = 30, 20, 2, 48
LINES_A_SECOND = 20
COUNTER = f"""
import itertools, os, time
for n in itertools.count():
    print(f"<{{n}}>", flush=True)
    time.sleep(1 / {LINES_A_SECOND})
    if os.path.exists("stop"):
        raise SystemExit(7)
"""


class Server:
    def __init__(self, root: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._root, self.token = root, os.urandom(16).hex()
        self.url = f"http://127.0.0.1:{self._port}/"
        self.start()

    def start(self) -> None:
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={self._port}"]
        self._process = subprocess.Popen(
            [sys.executable, "-m", "jupyter_server", *options, "--ServerApp.port_retries=0"],
            cwd=self._root,
            env=os.environ | {"JUPYTER_TOKEN": self.token},
            stderr=subprocess.DEVNULL,
        )

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


class Soak:
    def __init__(self, server: Server, seed: int) -> None:
        self.server, self.random = server, random.Random(seed)
        self.client, self.over = Client(), threading.Event()
        self.counts: collections.Counter[str] = collections.Counter()
        self.faults: list[str] = []
        self.reported: dict[str, set[int]] = collections.defaultdict(set)
        self.times: dict[str, list[float]] = collections.defaultdict(list)
        self.memory: list[float] = []

    def repeat(self, step: Callable[[], None], pause: float) -> threading.Thread:
        def loop() -> None:
            while not self.over.wait(pause * self.random.uniform(0.5, 1.5)):
                try:
                    step()
                except Exception as error:
                    self.faults.append(f"{step.__name__}: {error!r}")

        thread = threading.Thread(target=loop)
        thread.start()
        return thread

    def command(self, share: int) -> None:
        name = f"worker-{self.random.randrange(share, WORKERS, 2)}"
        tag, code = os.urandom(6).hex(), self.random.randrange(4)
        began = time.monotonic()
        outcome = self.client.run_command(
            f"echo {tag} | tee -a ran; (exit {code})", name, timeout=60
        )
        self.times["command"].append(time.monotonic() - began)
        self.counts["commands"] += 1
        if (outcome.output, outcome.exit_code) != (f"{tag}\n", code):
            self.faults.append(f"{name} gave {outcome} for exit code {code}")

    def flood(self) -> None:
        outcome = self.client.run_command(
            "seq -f 'step %.0f loss 0.125 of a long run' 300000; (exit 3)",
            f"flood-{self.random.randrange(FLOODS)}",
            timeout=120,
        )
        self.counts["floods of 10 MB"] += 1
        if outcome.exit_code != 3:
            self.faults.append(f"a flood gave {outcome.state}, {outcome.exit_code}")

    def read_and_search(self) -> None:
        name = f"counter-{self.random.randrange(COUNTERS)}"
        seen = numbers(self.client.read_output(name, tail=60).text)
        self.reported[name] |= set(seen)
        if seen:
            wanted, began = f"<{self.random.choice(sorted(self.reported[name]))}>", time.monotonic()
            found = self.client.search_output(wanted, terminal=name)
            self.times["search"].append(time.monotonic() - began)
            self.counts["searches"] += 1
            if not found.matches:
                self.faults.append(f"{wanted}, which {name} had reported, was not found")

    def view(self) -> None:
        kind, count = self.random.choice([("counter", COUNTERS), ("flood", FLOODS)])
        until = time.monotonic() + 10
        with (
            contextlib.suppress(PtyError, WebSocketException, OSError),
            Client(self.server.url, self.server.token) as remote,
            open_stream(remote, f"{kind}-{self.random.randrange(count)}", {}) as stream,
        ):
            stream.recv(timeout=30)
            self.counts["viewers through the server"] += 1
            while time.monotonic() < until:
                stream.recv(timeout=10)

    def kill(self) -> None:
        host = self.client.health_report().host_pid
        self.memory.append(psutil.Process(host).memory_info().rss / 1e6)
        if self.random.random() < 0.4:
            self.server.kill()
            self.server.start()
            self.counts["kills of the server"] += 1
            return
        os.kill(host, signal.SIGKILL)
        began = time.monotonic()
        while self.client.health_report().host_pid == host:
            pass
        self.times["host's return"].append(time.monotonic() - began)
        self.counts["kills of the host"] += 1

    def check_counters(self) -> None:
        for name in (f"counter-{n}" for n in range(COUNTERS)):
            outcome = self.client.wait_for_output(terminal=name, timeout=60, max_chars=10**8)
            kept = numbers(outcome.output)
            gaps = [b - a - 1 for a, b in itertools.pairwise(kept) if b != a + 1]
            self.counts["counter lines"] += len(kept)
            if outcome.exit_code != 7 or gaps:
                self.faults.append(f"{name} gave exit code {outcome.exit_code}, gaps {gaps}")
            if missing := self.reported[name] - set(kept):
                self.faults.append(f"{name} lost {len(missing)} lines that it had reported")


def numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"<(\d+)>", text)]


def run(soak: Soak, minutes: float) -> None:
    Path("count.py").write_text(COUNTER)
    for kind, count in (("worker", WORKERS), ("flood", FLOODS), ("idle", IDLE)):
        for number in range(count):
            soak.client.run_command("true", f"{kind}-{number}")
    for number in range(COUNTERS):
        soak.client.run_command(f"{sys.executable} -S count.py", f"counter-{number}", timeout=0)
    threads = [
        soak.repeat(lambda: soak.command(0), 0.1),
        soak.repeat(lambda: soak.command(1), 0.1),
        soak.repeat(soak.flood, 5),
        soak.repeat(soak.read_and_search, 0.5),
        *(soak.repeat(soak.view, 1) for _ in range(5)),
        soak.repeat(soak.kill, 15),
    ]
    try:
        time.sleep(minutes * 60)
    finally:
        soak.over.set()
        for thread in threads:
            thread.join()
    Path("stop").touch()
    soak.check_counters()
    ran = Path("ran").read_text().split()
    if not len(ran) == len(set(ran)) == soak.counts["commands"]:
        soak.faults.append(f"{soak.counts['commands']} commands ran {len(ran)} times")
    if (running := len(soak.client.list_terminals(state="running"))) != 100:
        soak.faults.append(f"only {running} terminals are still running")


def report(soak: Soak) -> None:
    for what, count in sorted(soak.counts.items()):
        print(f"{what}: {count:,}")
    for what, times in soak.times.items():
        print(f"{what}: median {statistics.median(times) * 1e3:.0f} ms, most {max(times):.2f} s")
    health = soak.client.health_report()
    keeper = psutil.Process(health.keeper_pid)
    print(f"host's memory before a kill: at most {max(soak.memory, default=0):.0f} MB")
    print(f"keeper: {keeper.memory_info().rss / 1e6:.0f} MB, {keeper.num_fds()} descriptors")
    print(f"history: {health.history_bytes / 1e6:.0f} MB")
    print(f"faults: {len(soak.faults)}", *soak.faults[:30], sep="\n  ")


def main(minutes: float = 20, seed: float = 1) -> int:
    with tempfile.TemporaryDirectory(prefix="pty-soak-") as folder, contextlib.chdir(folder):
        os.environ.update(HOME=folder, SHELL="/bin/bash", JUPYTER_PTY_DIR=f"{folder}/state")
        os.environ.update(JUPYTER_PTY_HISTORY_MB="100")  # Small, so that pruning takes part.
        server = Server(Path(folder))
        try:
            soak = Soak(server, int(seed))
            run(soak, minutes)
            if "Traceback" in (log := Path("state/host.log").read_text()):
                soak.faults.append(log[-3000:])
            report(soak)
        finally:
            server.kill()
            stop_host(force=True)
    return 1 if soak.faults else 0


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
