"""The small project in which every task is done."""

import random
import subprocess
import sys
from pathlib import Path

BUILD_LINES = 5000
BUILD_ERROR = "src/zipimport/queue.c:88:14: error: 'head' undeclared (first use in this function)"

_HOME = {
    ".bashrc": "PS1='$ '\nunset HISTFILE\n",
    ".bash_profile": ". ~/.bashrc\n",
    ".hushlogin": "",
    ".tmux.conf": "set -g history-limit 50000\n",
    ".gitconfig": "[user]\nname = A\nemail = a@example.org\n[core]\neditor = vim\npager = cat\n"
    "[init]\ndefaultBranch = main\n",
}

_FILES = {
    ".gitignore": "__pycache__\n",
    "stats.py": """\
def mean(values):
    total = sum(values)
    return total / (len(values) + 1)


if __name__ == "__main__":
    print(mean([3, 5, 10]))
""",
    "test_stats.py": """\
from stats import mean


def test_of_zeros():
    assert mean([0, 0]) == 0


def test_of_two():
    assert mean([2, 4]) == 3
""",
    "serve.py": """\
import http.server, time

time.sleep(1)
server = http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
print("Listening on port", server.server_port, flush=True)
try:
    server.serve_forever()
except KeyboardInterrupt:
    print("Stopped")
""",
    "health": "healthy\n",
    "watch.py": """\
import pathlib, time

built = None
try:
    while True:
        time.sleep(1)
        if (source := pathlib.Path("page.txt").read_text()) != built:
            built = source
            print(f"Built page.txt: {len(source)} bytes", flush=True)
except KeyboardInterrupt:
    print("Stopped")
""",
    "page.txt": "Hello\n",
    "create.py": """\
import os, sys, termios, tty


def choose(question, options):
    at, saved = 0, termios.tcgetattr(0)
    tty.setcbreak(0)
    while True:
        rows = [f"{'>' if n == at else ' '} {each}" for n, each in enumerate(options)]
        print(f"? {question}", *rows, sep="\\n", flush=True)
        key = os.read(0, 1)
        key += os.read(0, 2) if key == b"\\x1b" else b""
        print(f"\\x1b[{len(options) + 1}A\\x1b[J", end="")
        if key in b"\\r\\n":
            termios.tcsetattr(0, termios.TCSANOW, saved)
            print(f"{question}: {options[at]}")
            return options[at]
        at += key == b"\\x1b[B"


name = input("Project name: ")
framework = choose("Framework", ["Vanilla", "Vue", "React", "Svelte"])
variant = choose("Variant", ["TypeScript", "JavaScript"])
open(f"{name}.txt", "w").write(f"{framework} {variant}")
print("Done")
""",
    "migrate.py": """\
import time


def take_lock():
    print("Waiting for the database lock\\n" * 200, end="", flush=True)
    time.sleep(600)


take_lock()
""",
    "Makefile": "all:\n\t@cat build.log; sleep 1; exit 1\n",
    "api/check": "#!/bin/sh\ntouch ../started; sleep 3; echo api has 2 faults; exit 1\n",
    "web/check": "#!/bin/sh\necho web is clean\n",
}


def _build_log() -> str:
    names, chance = sorted(sys.stdlib_module_names), random.Random(0)
    paths = ("/".join(chance.sample(names, 2)) for _ in range(BUILD_LINES))
    lines = [f"cc -O2 -Wall -c src/{path}.c" for path in paths]
    lines[BUILD_LINES // 2] = BUILD_ERROR
    return "\n".join(lines) + "\n"


def furnish(home: Path) -> None:
    for name, text in _HOME.items():
        (home / name).write_text(text)


def make_project(home: Path, env: dict[str, str]) -> Path:
    """With three commits."""
    furnish(home)
    project = home / "project"
    for name, text in (_FILES | {"build.log": _build_log()}).items():
        (project / name).parent.mkdir(exist_ok=True, parents=True)
        (project / name).write_text(text)
        (project / name).chmod(0o755 if text.startswith("#!") else 0o644)
    history = (
        "git init; git add .; git commit -m Begin; echo a > notes; git add notes;"
        " git commit -m 'Add notes'; echo b >> notes; git commit -am 'Mend a typo'"
    )
    subprocess.run(["sh", "-ec", history], cwd=project, env=env, check=True, capture_output=True)
    return project
