"""Builds the front end when its sources have changed.

Run as a script, it also puts the result into this Python's environment: an editable install copies
the lab extension there, so a rebuild alone would leave JupyterLab with the old one.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
EXTENSION = SOURCES.parent / "jupyter_pty/labextension"
WIDGETS = SOURCES.parent / "jupyter_pty/notebook/static/widgets.js"
SHARED_PATH = "share/jupyter/labextensions/jupyter-pty"

_INPUTS = (
    "build.mjs",
    "package*.json",
    "tsconfig.json",
    "src/**/*.ts",
    "style/*.css",
    "schema/*.json",
)
_STAMP = "sources.sha256"


def is_current(extension: Path = EXTENSION) -> bool:
    """Whether it was built from these sources. Git and sdists keep no file times to go by."""
    return WIDGETS.exists() and _read(extension / _STAMP) == _fingerprint(*_INPUTS)


def has_node() -> bool:
    """Whether PATH has npm and a Node that `engines` in package.json allows."""
    node = shutil.which("node")
    if not node or not shutil.which("npm"):
        return False
    reply = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    version = tuple(map(int, re.findall(r"\d+", reply)[:2]))
    return (20, 19) <= version < (21, 0) or version >= (22, 12)


def build() -> None:
    if is_current():
        return
    if not has_node():
        raise SystemExit("Building the front end needs npm and Node 20.19, 22.12 or later.")
    installed, locked = SOURCES / "node_modules" / _STAMP, _fingerprint("package-lock.json")
    if _read(installed) != locked:
        # Its warnings are about the Node that the linters' dependencies would like.
        quietly = "--no-audit", "--no-fund", "--loglevel=error"
        _npm("ci", "--include=dev", "--ignore-scripts", *quietly)
        installed.write_text(locked)
    fingerprint = _fingerprint(*_INPUTS)
    _npm("run", "build")
    (EXTENSION / _STAMP).write_text(fingerprint)


def install() -> None:
    target = Path(sys.prefix, SHARED_PATH)
    if not is_current(target):
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(EXTENSION, target)


def _npm(*arguments: str) -> None:
    subprocess.run([shutil.which("npm") or "npm", *arguments], cwd=SOURCES, check=True)


def _fingerprint(*patterns: str) -> str:
    digest = hashlib.sha256()
    for name in sorted(
        path.relative_to(SOURCES).as_posix()
        for pattern in patterns
        for path in SOURCES.glob(pattern)
    ):
        digest.update(name.encode() + b"\0" + (SOURCES / name).read_bytes())
    return digest.hexdigest()


def _read(path: Path) -> str | None:
    return path.read_text() if path.exists() else None


if __name__ == "__main__":
    build()
    install()
