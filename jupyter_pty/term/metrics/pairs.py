"""The named numbers of one line: `loss=0.3`, `loss: 3e-4`, JSON and printed dicts.

Every rule here treats all digits alike, which `table.py` relies on.
"""

import re
from collections import Counter

LONGEST_LINE = 2**14
LONGEST_NUMBER = 32
_DEEPEST = 3
RESERVED = ("time", "line", "command_id")
"""The keys that a row has of its own."""

NUMBER = rb"[-+]?(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+|(?i:nan|inf(?:inity)?+))"
# No date, time, version, range, thousands, address or quantity with a unit that may change.
_ALONE = (
    rb"(?![-.:/+]\w|,\d|%\s*\||(?!s\b)\w"
    rb"| (?:[kKMGT]i?B|[kKM]|[mun]s|\xc2\xb5s|min|h"
    rb"|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b(?! ?[=:]))"
)
_PHASE = rb"(?i:train(?:ing)?|val(?:id(?:ation)?)?|eval|test) "
_PAIR = re.compile(
    rb"""
      ://[^\s"']*+  # The rest of a URL.
    | (?<![\w./@?&$\x80-\xff-])
      (?: (?P<quote>["']) (?P<key>[A-Za-z_][^"'\\]{0,63}+) (?P=quote)
        | (?P<word> (?:PHASE)? [A-Za-z_][\w./@-]{0,63}+ )
      )
      (?: (?: \ *+=\ *+ | :\ ++ | (?<=["']): | :(?=[-+]?(?:\d++[.e][-+\d]|(?i:nan|inf))) )
          (?: (?P<opens>\{)
            | (?: (?:tensor|[Aa]rray|np\.(?:float|int)\d++)\( | ["'] )?+ (?P<number>NUMBER) ALONE
          )
        | (?: :\ *+ | =|\ ++ ) \[? (?P<count>\d++) (?![-.]\w|[:,]\d|\w|%)
      )
    | (?P<closes>\})
    """.replace(b"PHASE", _PHASE.replace(b" ", rb"\ "))
    .replace(b"NUMBER", NUMBER)
    .replace(b"ALONE", _ALONE.replace(b" ", rb"\ ")),
    re.VERBOSE,
)
_FILE = re.compile(rb"\.(?:py|sh|c|cpp|h|js|md|txt|log|out|csv|jsonl?|ya?ml|pt|ckpt)\Z")
# As in `INFO: 5 files` and `KeyError: 3`. But `Error: 0.12` is a result.
_REMARK = re.compile(
    rb"(?i:info|debug|note|warn(?:ing)?|error): ++\d++ [A-Za-z]++(?! ?[=:])"
    rb"|\w+(?:Error|Exception|Warning): ++\d++(?![.e]\S)"
)
_WORD_BEFORE = re.compile(rb"(?<![^\s,;|(\[])([A-Za-z][\w@-]{0,31}) \Z")
COUNTERS = ("step", "global_step", "iter", "iteration", "epoch", "batch")


def places(line: bytes) -> dict[str, tuple[int, int]]:
    """Where each name's number is. A counter, as in `step 3/10`, counts only beside another."""
    found: dict[str, tuple[int, int]] = {}
    if b"=" not in line and b":" not in line:
        return found
    outer: list[str] = []
    values: list[tuple[str, re.Match[bytes]]] = []
    for pair in _PAIR.finditer(line, 0, LONGEST_LINE):
        name = (pair["key"] or pair["word"] or b"").decode(errors="replace")
        if pair["closes"]:
            del outer[-1:]
        elif pair["opens"]:
            # What merely introduces a dict, as in `metrics: {`, is no part of its names.
            outer.append(f"{name}." if pair["key"] else "")
        elif pair["count"]:
            name = name.lower().rpartition(" ")[2]
            if name in COUNTERS and len(pair["count"]) <= LONGEST_NUMBER:
                found.setdefault(name, pair.span("count"))
        elif _is_metric(pair) and len(outer) <= _DEEPEST:
            values.append(("".join(outer) + name, pair))
    counts = Counter(name for name, _ in values)
    for name, pair in values:
        # As in `generator loss: 0.3, discriminator loss: 0.5`.
        if counts[name] > 1 and (before := _word_before(pair)):
            name = f"{before[1].decode()} {name}"
        found.setdefault(column_name(name), pair.span("number"))
    return dict(sorted(found.items(), key=lambda each: each[1])) if values else {}


def _is_metric(pair: re.Match[bytes]) -> bool:
    if not pair["number"] or len(pair["number"]) > LONGEST_NUMBER:
        return False
    return not (_FILE.search(pair["word"] or b"") or _REMARK.match(pair.string, pair.start()))


def _word_before(pair: re.Match[bytes]) -> re.Match[bytes] | None:
    return _WORD_BEFORE.search(pair.string, max(0, pair.start() - 33), pair.start())


def column_name(name: str) -> str:
    return f"{name}_" if name in RESERVED else name


def digits_in_names(line: bytes) -> list[int]:
    """Their offsets, as of the 5 in `top5=0.9`."""
    pairs = (p for p in _PAIR.finditer(line, 0, LONGEST_LINE) if p["number"] or p["opens"])
    spans = (((_word_before(p) or p).start(), p.end("key" if p["key"] else "word")) for p in pairs)
    return [at for span in spans for at in range(*span) if line[at : at + 1].isdigit()]


def metrics_of(line: str) -> dict[str, float]:
    data = line[:LONGEST_LINE].encode()
    return {name: float(data[start:stop]) for name, (start, stop) in places(data).items()}
