"""Which variables are secrets, and so stay off the disk and out of replies."""

import contextlib
import re
import shlex
from collections.abc import Mapping
from functools import lru_cache

from jupyter_pty.secrets import shapes

MASK = "********"

_NAME = re.compile(
    r"TOKEN(?!IZ|S)|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY|ACCESSKEY|PRIVATEKEY"
    r"|(^|_)(KEY|KEYS|PASS|PAT|COOKIE|DSN|JWT|BEARER|AUTHORIZATION)(_|$)|_(AUTH|PWD?)$"
    r"|(API|AUTH|ACCESS)_?TOKENS|SSHPASS",
    re.IGNORECASE,
)
# These say something about a secret, or mean another kind of key or token.
_OTHER_SENSE = re.compile(
    r"_(FILE|PATH|DIR|NAME|TYPE|LIMIT|COUNT|SIZE|LENGTH|TTL|TIMEOUT|BUDGET|PREFIX|BACKEND)$"
    r"|(^|_)(SORT|ORDER|GROUP|PARTITION|FOREIGN|CACHE|PUBLIC|IDEMPOTENCY)_KEYS?$|^PRIMARY_KEY$"
    r"|_(ARN|COL|COLUMN|FIELD|PATTERN)$|TOKEN_(URL|URI|ENDPOINT)$"
    r"|(^|_)(MAX|MIN|NUM|BOS|EOS|PAD|UNK|SEP|CLS|MASK|STOP)_TOKEN(_ID)?$",
    re.IGNORECASE,
)
# Base64 may start with a slash too, but has no dot.
_NO_SECRET = re.compile(
    r"|0|1|(?i:true|false|yes|no|none)"
    r"|(~|\.\.?|/(home|Users|root|etc|run|var|tmp|opt|usr|mnt))/.*|/.*/.*\..*|[\w./-]+\.(json|pem)"
)
_URL_WITH_LOGIN = re.compile(r"https?://[^/\s@?#]+@|://[^/\s:@]*:[^/\s@]+@", re.IGNORECASE)
_WEBHOOK = re.compile(r"WEBHOOK|(^|_)HOOK(_|$)", re.IGNORECASE)
# As in the connection strings of libpq, ODBC and Azure, and in Java's options.
PASSWORD_FIELD = re.compile(
    r"""(?:^|[; .-])(?:password|pwd|accountkey|sharedaccesskey)=["']?([^;\s"'$`][^;\s"']*)""",
    re.IGNORECASE,
)
_SHORTEST_BARE_KEY = 16
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=([^$`]+)")
_BEFORE_ASSIGNMENT = re.compile(r"[;&|(\n]+|export|env|sudo|-x|-e|--env|\w+=.*", re.DOTALL)
_IN_POWERSHELL = re.compile(r"""\$(?i:env:)?(\w+) *= *(?:'([^']+)'|"([^"$`]+)")""")
_IN_CMD = re.compile(r'(?im)(?:^|[&(]) *set +(?:"(\w+)=([^"%\n]+)"|(\w+)=([^\s&|%^"]+))')
_LONGEST_PARSED = 8192


@lru_cache(maxsize=4096)
def is_secret(name: str, value: str) -> bool:
    if _URL_WITH_LOGIN.search(value) or (_WEBHOOK.search(name) and "://" in value):
        return True
    if PASSWORD_FIELD.search(value) or any(shapes.find(value.encode(errors="replace"))):
        return True
    if name.upper() == "KEY":  # Scripts use it for any kind.
        return len(value) >= _SHORTEST_BARE_KEY
    return bool(_NAME.search(name)) and not (
        _OTHER_SENSE.search(name) or _NO_SECRET.fullmatch(value)
    )


def parted(env: Mapping[str, str]) -> tuple[dict[str, str], set[str]]:
    """The variables that are no secrets, and the names of those that are."""
    plain = {name: value for name, value in env.items() if not is_secret(name, value)}
    return plain, env.keys() - plain.keys()


def masked(env: Mapping[str, str]) -> dict[str, str]:
    return {name: MASK if is_secret(name, value) else value for name, value in env.items()}


def assigned_in(command: str) -> dict[str, str]:
    """The variables to which a command line gives a literal value, as `A=1 make` does."""
    if "=" not in command:
        return {}
    # A here-document is often source code, whose assignments are none of the shell's.
    text = command[:_LONGEST_PARSED].partition("<<")[0]
    words = shlex.shlex(text, posix=True, punctuation_chars=";&|()\n")
    words.whitespace, words.whitespace_split = " \t", True
    assigned = {name: single or double for name, single, double in _IN_POWERSHELL.findall(text)}
    assigned |= {a or c: b or d for a, b, c, d in _IN_CMD.findall(text)}
    previous = ";"
    with contextlib.suppress(ValueError):  # A quote is left open.
        for word in words:
            if _BEFORE_ASSIGNMENT.fullmatch(previous) and (found := _ASSIGNMENT.fullmatch(word)):
                assigned[found[1]] = found[2]
            previous = word
    return assigned
