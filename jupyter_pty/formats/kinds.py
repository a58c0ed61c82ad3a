"""The formats that a terminal can be exported in, and what their files are called."""

import re
from typing import NamedTuple

from jupyter_pty.models import ExportFormat


class Kind(NamedTuple):
    media_type: str
    endings: tuple[str, ...]
    """The first is the one that we give."""


KINDS: dict[ExportFormat, Kind] = {
    "bundle": Kind("application/gzip", (".pty.gz",)),
    "cast": Kind("application/x-asciicast", (".cast",)),
    "text": Kind("text/plain; charset=utf-8", (".txt", ".log")),
    "html": Kind("text/html; charset=utf-8", (".html", ".htm")),
    "ipynb": Kind("application/x-ipynb+json", (".ipynb",)),
}


def format_of(path: str) -> ExportFormat:
    unpacked = path.lower().removesuffix(".gz")
    return next((name for name, kind in KINDS.items() if unpacked.endswith(kind.endings)), "bundle")


def is_gzipped(path: str) -> bool:
    return path.lower().endswith(".gz")


def file_name(terminal: str, format: ExportFormat, *, gzipped: bool = False) -> str:
    """A name that every system takes, and that leads out of no folder."""
    name = (re.sub(r"[^\w.-]+", "-", terminal).strip("-.") or "terminal") + KINDS[format].endings[0]
    return f"{name}.gz" if gzipped and not is_gzipped(name) else name


def stem(path: str) -> str:
    return re.sub(r"(?i)(\.(pty|cast|jsonl?))?(\.gz)?$", "", re.split(r"[/\\]", path)[-1])
