"""How much 100 watches slow a flood, timed until its output is kept and every match reported."""

import functools
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, Setting, check, in_turns, timed
from benchmarks.rigs import Host, own_host

LINES = 3_000_000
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


def flood(host: Host, command: str, watches: list[tuple[str, bool]]) -> float:
    client = host.client
    host.open("flood")
    for pattern, regex in watches:
        client.add_watch(pattern, "flood", regex=regex)
    seconds = timed(lambda: client.run_command(f"{command}; echo '{SILENT[1][0]}'", "flood"))
    matched = any(each.matches for each in client.list_watches("flood"))
    check(matched or not watches, "the watches matched nothing, not even the last line")
    client.delete_terminal("flood")
    return seconds


def measure(setting: Setting) -> Iterator[Figure]:
    """Watches read the transcript, which is the same on every engine, so one is enough."""
    write_log(log := setting.folder / "log", LINES // 10)
    with own_host(setting, engine := setting.engines[0]) as host:
        for title, command in {"seq": f"seq {LINES // 2}", "log": f"cat {log}"}.items():
            trials = {k: functools.partial(flood, host, command, v) for k, v in WATCHES.items()}
            times = in_turns(trials, setting.runs)
            unwatched = times.pop("none")
            for name, seconds in times.items():
                ratio, remark = {engine: seconds / unwatched}, f"of {unwatched:.2f} s"
                yield Figure(f"Watches, {title}: {name}", "x", ratio, most=1.2, remark=remark)
