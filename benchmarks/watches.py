"""Time a flood with no watch and with 100, and print how much they slow it.

A run is timed from the command's start until its output is kept and every match is reported.
"""

import argparse
import os
import platform
import random
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from jupyter_pty import Client
from jupyter_pty.client.control import stop_host

WORDS = ["error", "warning", "failed", "timeout", "refused"]
WORDS += ["denied", "panic", "fatal", "abort", "corrupt"]
SHAPES = (
    (r"{word} E{n}", False),
    (r"{word}: job-{n} ", False),
    (r"(?i)\b{word}\b.*code {n}\b", True),
    (r"^\[\d+/\d+\] {word} #{n}$", True),
    (r"({word}|lost) after \d+\.{n} ?s", True),
)
SILENT = [
    (shape.format(word=WORDS[n // 10], n=n), regex)
    for n in range(100)
    for shape, regex in [SHAPES[n % len(SHAPES)]]
]
WATCHES = {
    "none": [],
    "100 that never match": SILENT,
    "100, one matching every line": [*SILENT[1:], (r"\d", True)],
    "100, each matching some lines": [(rf"{n:02}7\b", True) for n in range(100)],
    "100, all matching every line": [(rf"\d|never-{n}", True) for n in range(100)],
}


def write_log(path: Path, lines: int) -> None:
    """It has the watches' words, so that they keep beginning to match."""
    chance = random.Random(0)
    with path.open("w") as log:
        for n in range(lines):
            word, loss = chance.choice(WORDS), chance.random()
            log.write(f"[{n}/{lines}] step {n} loss={loss:.6f} no {word} in shard-{n % 997}\n")


def flood(client: Client, command: str, watches: list[tuple[str, bool]]) -> tuple[float, float]:
    """Seconds by the clock, and of the host's CPU."""
    client.create_terminal("flood", shell="bash", cols=120, rows=40)
    for pattern, regex in watches:
        client.add_watch(pattern, "flood", regex=regex)
    client.run_command("true", "flood")
    host = psutil.Process(client.health_report().host_pid)
    start, used = time.perf_counter(), sum(host.cpu_times()[:2])
    client.run_command(f"{command}; echo '{SILENT[1][0]}'", "flood")
    took = time.perf_counter() - start, sum(host.cpu_times()[:2]) - used
    if watches and not any(each.matches for each in client.list_watches("flood")):
        raise SystemExit("The watches matched nothing, not even the last line.")
    client.delete_terminal("flood")
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=3_000_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, JUPYTER_PTY_DIR=f"{folder}/state")
        write_log(Path(folder, "log"), options.lines // 5)
        floods = {f"seq 1 {options.lines}": f"seq 1 {options.lines}"}
        floods[f"a log of {options.lines // 5} lines"] = f"cat {folder}/log"
        try:
            with Client() as client:
                print(f"{options.runs} runs, {os.cpu_count()} cores, ", end="")
                print(f"Python {platform.python_version()}, {client.health_report().engine}")
                for title, command in floods.items():
                    compare(client, title, command, options.runs)
        finally:
            stop_host(force=True)


def compare(client: Client, title: str, command: str, runs: int) -> None:
    results: dict[str, list[tuple[float, float]]] = {name: [] for name in WATCHES}
    # In turns, so that a change in the machine's load falls on all alike.
    for _ in range(runs):
        for name, watches in WATCHES.items():
            results[name].append(flood(client, command, watches))
    print(f"\n{title:32}{'median s':>10}{'to none':>10}{'CPU s':>10}{'to none':>10}")
    medians = {k: [*map(statistics.median, zip(*v, strict=True))] for k, v in results.items()}
    for name, figures in medians.items():
        pairs = zip(figures, medians["none"], strict=True)
        print(f"{name:32}" + "".join(f"{each:10.2f}{each / base:10.2f}" for each, base in pairs))


if __name__ == "__main__":
    main()
