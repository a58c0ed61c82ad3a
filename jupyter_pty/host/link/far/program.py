"""`keeper/portable` as one file. It runs from memory, so the far side has nothing to install."""

import base64
import functools
import zlib
from pathlib import Path

from jupyter_pty.keeper import portable

READY = b"\x1b]133;pty=loader\a"
LOADER = (
    "import base64,sys,zlib;"
    f"print({READY.decode()!a},end='',flush=True);"
    "exec(zlib.decompress(base64.b64decode(sys.stdin.buffer.readline())))"
)
"""It says that it is ready, and runs the line that it then reads."""

_SOURCES = {"jupyter_pty": "", "jupyter_pty.keeper": ""} | {
    f"{portable.__name__}.{path.stem}".removesuffix(".__init__"): path.read_text("utf-8")
    for path in Path(portable.__file__).parent.glob("*.py")
}


def loader_argv(python: str) -> list[str]:
    """The last word is for whoever looks at a list of processes."""
    return [python, "-IS", "-c", LOADER, "jupyter-pty"]


def bridge(marker: bytes) -> bytes:
    return _line("bridge", f"Bridge().run({marker!a})")


def job_keeper(name: str, idle_timeout: float) -> bytes:
    return _line("job_keeper", f"JobKeeper({name!a}, {idle_timeout!a}).run()")


@functools.cache
def _modules() -> str:
    return f"{_SOURCES[f'{portable.__name__}.importer']}\nImporter({_SOURCES!a})"


def _line(module: str, call: str) -> bytes:
    source = f"{_modules()}\nfrom {portable.__name__} import {module}\n{module}.{call}\n"
    return base64.b64encode(zlib.compress(source.encode())) + b"\n"
