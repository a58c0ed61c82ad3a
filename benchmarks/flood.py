"""Record `seq 1 3000000` whole, here and in tmux, and print the times and the peak memory.

Each run is timed from the command's start until all of its output is kept, and is then checked.
"""

import argparse
import contextlib
import os
import platform
import shutil
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from jupyter_pty import Client
from jupyter_pty.client.control import stop_host

COLS, ROWS = 120, 40


@contextlib.contextmanager
def peak_memory(pid: int) -> Iterator[list[int]]:
    """The process's resident bytes, sampled while the block runs."""
    process, samples, done = psutil.Process(pid), [], threading.Event()

    def sample() -> None:
        while not done.wait(0.05):
            samples.append(process.memory_info().rss)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()
        samples.append(process.memory_info().rss)


def with_jupyter_pty(folder: Path, lines: int, engine: str) -> tuple[float, int]:
    os.environ.update(JUPYTER_PTY_DIR=str(folder / "state"), JUPYTER_PTY_ENGINE=engine)
    try:
        with Client() as client:
            client.create_terminal("flood", shell="bash", cols=COLS, rows=ROWS)
            client.run_command("true", "flood")
            health = client.health_report()
            if health.engine != engine:
                raise SystemExit(f"The {engine} engine does not load here.")
            with peak_memory(health.host_pid) as memory:
                start = time.perf_counter()
                outcome = client.run_command(f"seq 1 {lines}", "flood")
                seconds = time.perf_counter() - start
            kept = client.read_output(command_id=outcome.command_id, since=0, max_chars=10**8)
            check(kept.text, lines)
            return seconds, max(memory)
    finally:
        stop_host(force=True)


def with_tmux(folder: Path, lines: int) -> tuple[float, int]:
    (folder / "tmux.conf").write_text(f"set -g history-limit {2 * lines}\n")
    command = ["tmux", "-S", str(folder / "tmux"), "-f", str(folder / "tmux.conf")]

    def tmux(*arguments: str) -> str:
        return subprocess.check_output([*command, *arguments], text=True)

    tmux("new-session", "-d", "-x", str(COLS), "-y", str(ROWS), "bash")
    try:
        tmux("send-keys", "tmux wait-for -S ready", "Enter", ";", "wait-for", "ready")
        with peak_memory(int(tmux("display-message", "-p", "#{pid}"))) as memory:
            start = time.perf_counter()
            tmux(
                "send-keys", f"seq 1 {lines}; tmux wait-for -S end", "Enter", ";", "wait-for", "end"
            )
            seconds = time.perf_counter() - start
        kept = tmux("capture-pane", "-p", "-S", "-").splitlines()
        check("".join(f"{line}\n" for line in kept if line.isdigit()), lines)
        return seconds, max(memory)
    finally:
        tmux("kill-server")


def check(text: str, lines: int) -> None:
    if text != "".join(f"{number}\n" for number in range(1, lines + 1)):
        raise SystemExit("The output was not kept whole.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3_000_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    if not shutil.which("tmux"):
        raise SystemExit("tmux is the peer in this benchmark. Install it first.")
    results: dict[str, list[tuple[float, int]]] = {"tmux": [], "ghostty": [], "pyte": []}
    # In turns, so that a change in the machine's load falls on all alike.
    for _ in range(options.runs):
        for name, runs in results.items():
            with tempfile.TemporaryDirectory() as folder:
                os.environ["HOME"] = folder
                if name == "tmux":
                    runs.append(with_tmux(Path(folder), options.lines))
                else:
                    runs.append(with_jupyter_pty(Path(folder), options.lines, name))
    peer = subprocess.check_output(["tmux", "-V"], text=True).strip()
    print(f"seq 1 {options.lines}, {options.runs} runs, {os.cpu_count()} cores, ", end="")
    print(f"Python {platform.python_version()}, {peer}")
    print(f"{'':10}{'median s':>10}{'to tmux':>10}{'peak MB':>10}")
    medians = {name: statistics.median(run[0] for run in runs) for name, runs in results.items()}
    for name, runs in results.items():
        seconds, megabytes = medians[name], max(run[1] for run in runs) / 1e6
        print(f"{name:10}{seconds:10.2f}{seconds / medians['tmux']:10.2f}{megabytes:10.0f}")


if __name__ == "__main__":
    main()
