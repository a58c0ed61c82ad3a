"""The hosts that a user's ssh configuration names. ssh itself has no way to list them."""

import glob
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

_LINE = re.compile(r"\s*(host|include)(?:\s*=\s*|\s+)(.*)", re.IGNORECASE)
_PATTERN = re.compile(r"[*?]|^[!-]|\s")


def hosts(home: str) -> list[str]:
    """In the order of `~/.ssh/config` and the files that it includes, without patterns."""
    names = _named_in(os.path.join(home, ".ssh", "config"), home, set())
    return [
        name for name in dict.fromkeys(names) if name.isprintable() and not _PATTERN.search(name)
    ]


def _named_in(path: str, home: str, seen: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(path)) in seen or not os.path.isfile(real):
        return
    seen.add(real)
    try:
        lines = Path(real).read_text("utf-8", "replace").splitlines()
    except OSError:
        return
    for match in filter(None, map(_LINE.match, lines)):
        try:
            words = filter(None, shlex.split(re.sub(r"(^|\s)#.*", "", match[2])))
        except ValueError:  # An open quote, of which ssh will complain.
            continue
        if match[1].lower() == "host":
            yield from words
            continue
        for word in words:
            folder = glob.escape(home if word.startswith("~/") else os.path.join(home, ".ssh"))
            for included in sorted(glob.glob(os.path.join(folder, word.removeprefix("~/")))):
                yield from _named_in(included, home, seen)
