"""Record real programs for the floods: `python -m benchmarks.record [NAME ...]`.

Each runs on a PTY in an empty folder, on made-up files. Paths of this machine are left out.
"""

import fcntl
import lzma
import os
import random
import re
import select
import struct
import subprocess
import sys
import tempfile
import termios
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from benchmarks.inputs import RECORDINGS, words
from benchmarks.rigs import COLS, ROWS, clean_environment

_chance = random.Random(0)


def _functions(template: str, count: int) -> str:
    return "".join(template.format(*words(_chance, 3).split(), n=n) for n in range(count))


_FILES = {
    "bad.c": _functions(
        'int f{n}(int n_{0}) {{\n  char *p_{1} = n_{0};\n  printf("%d", p_{1});\n'
        "  return x_{2} + p_{1}->size;\n}}\n",
        150,
    ),
    "bad.rs": _functions(
        'fn f{n}(n_{0}: u32) -> String {{\n    let s_{1}: u8 = "{2}";\n    n_{0} + x_{2}\n}}\n', 150
    ),
    "test_bad.py": "import pytest\n"
    + _functions(
        '@pytest.mark.parametrize("n", range(9))\ndef test_{0}_{n}(n):\n'
        '    found = {{"{1}": n, "{2}": [1, 2]}}\n'
        '    assert n or found == {{"{1}": 0, "{2}": [1, 3]}}\n',
        100,
    ),
    "with_rich.py": """
from rich.progress import Progress
with Progress(auto_refresh=False) as progress:
    tasks = [progress.add_task(f"shard {n}", total=300 + 100 * n) for n in range(3)]
    for step in range(500):
        for task in tasks:
            progress.advance(task)
        progress.refresh()
        if step % 50 == 0:
            progress.console.print(f"step {step}: saved", {"loss": 1 / (step + 1)})
""",
    "with_tqdm.py": """
from tqdm import tqdm, trange
for epoch in trange(4, desc="epoch", mininterval=0):
    for step in (bar := trange(400, desc="batch", leave=False, mininterval=0, miniters=1)):
        bar.set_postfix(loss=1 / (400 * epoch + step + 1), refresh=False)
    tqdm.write(f"epoch {epoch} is done")
""",
}
_SLEEPERS = "for n in $(seq 60); do sleep 9$n & p=$p,$!; done"
_SOURCES_OF_PIP = re.compile(rb"(Looking in|WARNING: Location|Processing /)[^\n]*\n")
_PROGRAMS: dict[str, tuple[str, list[str]]] = {
    "gcc": ("gcc -Wall -Wextra -fdiagnostics-urls=always -c bad.c", []),
    "rustc": ("RUSTC_BOOTSTRAP=1 rustc -Z terminal-urls=yes --crate-type lib bad.rs", []),
    "pytest": ("python -m pytest -v --no-header test_bad.py", []),
    "pip": ("python -m pip install --no-cache-dir --no-compile -t lib pandas rich tqdm", []),
    "rich": ("python with_rich.py", []),
    "tqdm": ("python with_tqdm.py", []),
    "htop": (
        f"{_SLEEPERS}; htop -d 1 -p ${{p#,}}; kill $(jobs -p)",
        [*[*[""] * 9, *["\x1bOB"] * 9, "I"] * 20, "q"],
    ),
    "vim": (
        "vim -N -u NONE -i NONE -n -c 'syntax on' -c 'set number ruler' bad.c",
        [*["\x06", *"jjjwwj", *"\x05" * 9, "ohello\x1b", "u"] * 14, *["\x15"] * 20, ":q!\r"],
    ),
}
"""Each with the keys that it gets, one whenever it is still."""


def record(command: str, keys: Iterable[str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in _FILES.items():
            Path(folder, name).write_text(text)
        master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLS, 0, 0))
        own = clean_environment(Path.home()) | {"TERM": "xterm-256color", "HTOPRC": os.devnull}
        argv, output, keys = ["setsid", "-cw", "bash", "-c", command], b"", iter(keys)
        streams = {"stdin": slave, "stdout": slave, "stderr": slave}
        with subprocess.Popen(argv, cwd=folder, env=os.environ | own, **streams):
            os.close(slave)
            with suppress(OSError):
                while True:
                    if select.select([master], [], [], 0.05 if output else None)[0]:
                        output += os.read(master, 2**16)
                    else:
                        os.write(master, next(keys, "").encode())
        os.close(master)
    for path in (folder, sys.prefix):
        output = output.replace(path.encode(), b".")
    return _SOURCES_OF_PIP.sub(b"", output)


if __name__ == "__main__":
    for each in sys.argv[1:] or _PROGRAMS:
        packed = lzma.compress(record(*_PROGRAMS[each]))
        (RECORDINGS / f"{each}.{COLS}x{ROWS}.bin.xz").write_bytes(packed)
