"""Which commands belong to one sweep, and what tells them apart."""

import itertools
import re
from collections.abc import Mapping, Sequence

_LONGEST_LABEL = 60
_MOST_WORDS = 500
_ASSIGNMENT = re.compile(r"\w+=")
_OPTION = re.compile(r"--?[A-Za-z][\w.-]*")
_SCRIPT = re.compile(r"-m \S+|[^=]+\.(?:py|sh|jl|R|js)")


def program_of(command: str) -> list[str]:
    """Its first word, and the first that names a script or a module: `python` and `train.py`."""
    words = itertools.dropwhile(_ASSIGNMENT.match, _words(command))
    return [next(words, ""), next(filter(_SCRIPT.fullmatch, words), "")]


def labels(commands: Sequence[str], variables: Sequence[Mapping[str, str]]) -> list[str]:
    """The variables and words that not all have. Empty for one with none of its own."""
    parts = [
        [f"{name}={value}" for name, value in given.items()]
        + [word for word in _words(command) if re.split("[ =]", word)[-1] not in given.values()]
        for command, given in zip(commands, variables, strict=True)
    ]
    shared = set.intersection(*map(set, parts)) if parts else set()
    texts = (" ".join(word for word in each if word not in shared) for each in parts)
    return [t if len(t) <= _LONGEST_LABEL else f"{t[: _LONGEST_LABEL - 1]}…" for t in texts]


def _words(command: str) -> list[str]:
    """An option and its value are one."""
    words: list[str] = []
    for word in command.split(maxsplit=_MOST_WORDS)[:_MOST_WORDS]:
        if words and _OPTION.fullmatch(words[-1]) and not _OPTION.match(word):
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words
