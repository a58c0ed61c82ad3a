"""What the floods print: recordings of real programs, and seeded imitations that never repeat."""

import itertools
import lzma
import os
import random
import string
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.rigs import COLS, ROWS

Source = Callable[[random.Random], Iterator[str]]

RECORDINGS = Path(__file__).with_name("recordings")
_OUTSIDE = ["gcc", "pip", "rich", "tqdm", "tqdmnest", "htop", "cjk", "emoji"]

_chance = random.Random(0)
_WORDS = [
    "".join(_chance.choices(string.ascii_lowercase, k=_chance.randint(2, 9))) for _ in range(5000)
]


def recordings() -> Iterator[tuple[str, tuple[int, int], bytes]]:
    """Names, terminal sizes and output: our own, and those of the outside test data."""
    paths = sorted(RECORDINGS.glob("*.xz"))
    if outside := os.environ.get("JUPYTER_PTY_TEST_DATA"):
        paths += [path for name in _OUTSIDE for path in Path(outside).glob(f"streams/{name}.*.bin")]
    for path in paths:
        name, size, *_ = path.name.split(".")
        cols, rows = map(int, size.split("x"))
        if path.suffix == ".xz":
            yield name, (cols, rows), lzma.decompress(path.read_bytes())
        else:
            yield f"{name} (outside)", (cols, rows), path.read_bytes()


def write(path: Path, source: Source, size: int) -> None:
    """Whole pieces, until there are `size` bytes."""
    with path.open("wb") as file:
        for piece in source(random.Random(0)):
            if file.tell() >= size:
                return
            file.write(piece.encode())


def text(chance: random.Random) -> Iterator[str]:
    while True:
        yield f"{words(chance, 20):.<80.80}\n"


def diff(chance: random.Random) -> Iterator[str]:
    while True:
        name, line = f"src/{chance.choice(_WORDS)}.py", chance.randrange(900)
        for heading in (f"diff --git a/{name} b/{name}", f"--- a/{name}", f"+++ b/{name}"):
            yield f"\x1b[1m{heading}\x1b[m\n"
        yield f"\x1b[36m@@ -{line},9 +{line},9 @@\x1b[m \x1b[mdef {words(chance, 1)}():\x1b[m\n"
        for start in chance.choices([" ", "\x1b[31m-", "\x1b[32m+\x1b[m\x1b[32m"], k=30):
            code = "    " * chance.randrange(4) + words(chance, chance.randrange(9))
            yield f"{start}{code}\x1b[m\n"


def compiler_errors(chance: random.Random) -> Iterator[str]:
    def marked(colour: str, words: str) -> str:
        return f"\x1b[{colour}m\x1b[K{words}\x1b[m\x1b[K"

    while True:
        name, line, code = chance.choice(_WORDS), chance.randrange(9999), words(chance, 4)
        kind, colour = chance.choice([("error", "01;31"), ("warning", "01;35"), ("note", "01;36")])
        place = marked("01", f"src/{chance.choice(_WORDS)}.c:{line}:{len(code)}:")
        yield (
            f"{place} {marked(colour, f'{kind}: ')}unused variable ‘{marked('01', name)}’ "
            f"[{marked(colour, '-Wunused-variable')}]\n"
            f"{line:5} |     {code} {marked(colour, name)};\n"
            f"      |     {' ' * len(code)} {marked(colour, '^'.ljust(len(name), '~'))}\n"
        )


def progress_bars(chance: random.Random) -> Iterator[str]:
    def bar(label: str, done: int, total: int) -> str:
        left = f"{label}: {100 * done // total:3}%|"
        right = f"| {done}/{total} [00:{done % 60:02}<00:09, {chance.uniform(80, 130):.2f}it/s]"
        width = COLS - 1 - len(left) - len(right)
        full, part = divmod(8 * width * done // total, 8)
        return f"\r{left}{'█' * full + ' ▏▎▍▌▋▊▉'[part]:{width}.{width}}{right}"

    wipe = f"\r{' ' * (COLS - 1)}"
    for epoch in itertools.count():
        inner = "".join(f"\n{bar('batch', done, 500)}\x1b[A" for done in range(500))
        message = f"epoch {epoch}: loss {chance.random():.4f}"
        yield f"{bar('epoch', epoch, 1000)}{inner}\n{wipe}\x1b[A{wipe}\r{message}\n"


def full_screen(chance: random.Random) -> Iterator[str]:
    """Mostly updates of a few cells, as ncurses makes them; one frame in twenty is drawn whole."""
    plain = "\x1b(B\x1b[m"
    yield "\x1b[?1049h\x1b[?1h\x1b=\x1b[?25l"
    for frame in itertools.count():
        parts = ["\x1b[H\x1b[2J"] if frame % 20 == 0 else []
        for row in range(1, 5):
            meter = f"\x1b[32m{'|' * chance.randrange(25)}\x1b[31m{'|' * chance.randrange(9)}"
            parts.append(f"\x1b[{row};3H\x1b[36m{row}\x1b[1m[{plain}{meter}{plain}\x1b[K")
        for row in range(6, ROWS + 1):
            load = f"{chance.uniform(0, 99):5.1f} {chance.uniform(0, 9):4.1f}"
            if frame % 20 == 0 or chance.random() < 0.2:
                parts.append(
                    f"\x1b[{row};1H{chance.randrange(99999):7} root       20   0 \x1b[36m"
                    f"{chance.randrange(999):4}M{plain} S {load} \x1b[32m{words(chance, 6)}{plain}"
                    "\x1b[K"
                )
            elif chance.random() < 0.5:
                parts.append(f"\x1b[{row};33H\x1b[1m{load}{plain}")
        yield "".join(parts)


def words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, k=count))
