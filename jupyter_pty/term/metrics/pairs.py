"""The named numbers of one line: `loss=0.3`, `loss: 3e-4`, JSON and printed dicts.

Every rule here treats all digits alike, which `table.py` relies on.
"""

import re

LONGEST_LINE = 2**14
LONGEST_NUMBER = 32
_DEEPEST = 3
RESERVED = ("time", "line", "command_id")
"""The keys that a row has of its own."""

NUMBER = rb"[-+]?(?:(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+|(?i:nan|inf(?:inity)?+))"
# No date, time, version, range, thousands, address or quantity with a unit that may change.
_ALONE = rb"(?![-.:/+]\w|,\d{3}(?!\d)|%\s*\||(?!s\b)\w| ?[kKMGT]i?B\b)"
_PHASE = rb"(?i:train(?:ing)?|val(?:id(?:ation)?)?|eval|test) "
_PAIR = re.compile(
    rb"""
      (?<![\w./@?&$\x80-\xff-])
      (?: (?P<quote>["']) (?P<key>[A-Za-z_][^"'\\]{0,63}+) (?P=quote)
        | (?P<word> (?:PHASE)? [A-Za-z_][\w./@-]{0,63}+ )
      )
      (?: (?: \ *+=\ *+ | :\ ++ | (?<=["']): | :(?=[-+]?(?:\d++[.e]|(?i:nan|inf))) )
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
COUNTERS = ("step", "global_step", "iter", "iteration", "epoch", "batch")


def places(line: bytes) -> dict[str, tuple[int, int]]:
    """Where each name's number is. A counter, as in `step 3/10`, counts only beside another."""
    found: dict[str, tuple[int, int]] = {}
    if b"=" not in line and b":" not in line:
        return found
    outer: list[str] = []
    has_value = False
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
        elif len(pair["number"]) <= LONGEST_NUMBER and len(outer) <= _DEEPEST:
            found.setdefault(column_name("".join(outer) + name), pair.span("number"))
            has_value = True
    return found if has_value else {}


def column_name(name: str) -> str:
    return f"{name}_" if name in RESERVED else name


def digits_in_names(line: bytes) -> list[int]:
    """Their offsets, as of the 5 in `top5=0.9`."""
    pairs = _PAIR.finditer(line, 0, LONGEST_LINE)
    spans = (p.span("key" if p["key"] else "word") for p in pairs if p["number"] or p["opens"])
    return [at for span in spans for at in range(*span) if line[at : at + 1].isdigit()]


def metrics_of(line: str) -> dict[str, float]:
    data = line[:LONGEST_LINE].encode()
    return {name: float(data[start:stop]) for name, (start, stop) in places(data).items()}
