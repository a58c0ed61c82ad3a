"""Secrets that show by their shape: tokens with a known prefix, logins in URLs, private keys.

Nothing goes by entropy, since hashes, UUIDs and lock files must be read as they are.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

CUT = "…".encode()
"""Stands where a text was cut, or may yet go on. Next to it, a piece of a secret is enough."""


class Span(NamedTuple):
    start: int
    stop: int
    label: str


class _Shape(NamedTuple):
    label: str
    prefix: str
    sign: str
    repeats: str
    lead: str = r"(?:^|[^A-Za-z0-9]|\\n|\x1b\[[0-9;]*[A-Za-z])"
    """What must come before it. It stays visible."""


_ALNUM, _URLSAFE, _DOTTED, _HEX = "[A-Za-z0-9]", r"[\w-]", r"[\w.-]", "[0-9a-f]"
_ENCODED = r"[\w.~%+/=-]"
_TOKENS = (
    _Shape("agent token", "jpty_", _HEX, "{64}"),
    _Shape("age key", "AGE-SECRET-KEY-1", _ALNUM, "{58}"),
    _Shape("Anthropic key", "sk-ant-", _URLSAFE, "{32,}"),
    _Shape("API key", "sk-(?:proj|svcacct|admin|or)-", _URLSAFE, "{32,}"),
    _Shape("API key", "sk-", _ALNUM, "{32,}"),
    _Shape("AWS key", "A[KS]IA", "[A-Z0-9]", r"{16}\b"),
    _Shape("Databricks token", "dapi", _HEX, "{32}"),
    _Shape("Docker token", "dckr_[po]at_", _URLSAFE, "{27,}"),
    _Shape("GitHub token", "gh[pousr]_", _ALNUM, "{30,}"),
    _Shape("GitHub token", "github_pat_", r"\w", "{50,}"),
    _Shape("GitLab token", "gl(?:pat|ptt|dt|rt)-", _DOTTED, "{20,}"),
    _Shape("Google key", "AIza", _URLSAFE, "{35,}"),
    _Shape("Google token", r"ya29\.", _DOTTED, "{40,}"),
    _Shape("Groq key", "gsk_", _ALNUM, "{48,}"),
    _Shape("Hugging Face token", "hf_", _ALNUM, "{30,}"),
    _Shape("JWT", r"eyJ[\w-]{8,}\.eyJ", _DOTTED, "{20,}"),
    _Shape("npm token", "npm_", _ALNUM, "{36,}"),
    _Shape("PyPI token", "pypi-AgE", _URLSAFE, "{50,}"),
    _Shape("Slack token", r"(?:xox[abeprs]|xapp)-\d", _URLSAFE, "{20,}"),
    _Shape("Stripe key", "[rs]k_(?:live|test)_", _ALNUM, "{24,}"),
    _Shape("Vault token", r"hv[bs]\.", _URLSAFE, "{50,}"),
)
_IS = r"""["']? *[=:] *["']?"""
_IN_QUERY = r"[?&](?i:(?:access_|private_|api_?)?(?:token|key)|sig|x-\w+-signature)="
_WEBHOOK = (
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/"
    r"|\.webhook\.office\.com/|api\.telegram\.org/bot|hc-ping\.com/)"
)
_AFTER_A_LEAD = (
    _Shape("AWS key", "", "[A-Za-z0-9+/]", "{40,}", f"(?i:secret_?access_?key){_IS}"),
    _Shape("authorization", "", _ENCODED, "{24,}", f"(?i:authorization{_IS}(?:bearer|basic) )"),
    _Shape("URL password", "", _ENCODED, "+", r"://\S*[?&](?i:password|pwd)="),
    _Shape("URL token", "", _ENCODED, "{20,}", _IN_QUERY),
    _Shape("webhook", "", r"[\w/:@-]", "{20,}", _WEBHOOK),
)
_ALL = _TOKENS + _AFTER_A_LEAD

# The user may be an email address.
_LOGIN = re.compile(
    rb"://(?P<user>%(name)s(?:@%(name)s(?=:%(any)s@))?)(?::(?P<password>%(any)s))?(?:@|%(cut)s)"
    % {b"name": rb'[^\0- /:@?#"<>\[]{0,256}+', b"any": rb'[^\0- /"]{1,256}', b"cut": CUT}
)
# What source code has in the place of a password, and a port with what follows it.
_NO_PASSWORD = re.compile(rb"|\$[{(].*|\$\w+|\{.*\}|%(\(\w+\))?s|<.*>|\*+|\[.*|\d+[?#,;'].*|'.*")
_SHORTEST_TOKEN_AS_USER = 16

_KEY_EDGE = re.compile(rb"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
_LONGEST_KEY = 2**14
# Rows of base64, between which there may be quotes, line numbers or a file's name.
_KEY_BODY = re.compile(
    rb"%(any)s{0,200}?(%(row)s(?:%(any)s{1,120}?%(row)s)*+(?:%(any)s{0,200}(?=-----)|\s*+%(sign)s*+(?=%(cut)s))?)"
    % {
        b"any": rb"(?:(?!-----).)",
        b"row": rb"[A-Za-z0-9+/]{40,}+",
        b"sign": rb"[A-Za-z0-9+/]",
        b"cut": CUT,
    },
    re.DOTALL,
)


def find(text: bytes) -> Iterator[Span]:
    yield from _matches(_ALL, text)
    yield from _logins(text)
    yield from _private_keys(text)


def find_tokens(text: bytes) -> Iterator[Span]:
    """Only those that show by their own prefix."""
    return _matches(_TOKENS, text)


def _matches(shapes: tuple[_Shape, ...], text: bytes) -> Iterator[Span]:
    for match in _compiled(shapes).finditer(text):
        start, stop = match.span(match.lastindex)
        yield Span(start, stop, shapes[(match.lastindex - 1) // 2].label)


@cache
def _compiled(shapes: tuple[_Shape, ...]) -> Any:
    """Two groups for each shape: whole, and cut short. RE2 tries them all in one pass."""
    import re2  # Clients import this package too, and most never get here.

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    patterns = (
        f"{lead}(?:({prefix}{sign}{repeats})|({prefix}{sign}{{4,}}){CUT.decode()})"
        for _, prefix, sign, repeats, lead in shapes
    )
    return re2.compile("|".join(patterns).encode(), options)


def _logins(text: bytes) -> Iterator[Span]:
    for login in _LOGIN.finditer(text):
        user, password, is_whole = login["user"], login["password"] or b"", login[0].endswith(b"@")
        is_token = len(user) >= _SHORTEST_TOKEN_AS_USER and not re.search(rb"[.${]", user)
        if is_token and is_whole:
            yield Span(login.start("user"), login.end() - 1, "URL login")
        elif not (_NO_PASSWORD.fullmatch(password) or (password.isdigit() and not is_whole)):
            yield Span(*login.span("password"), "URL password")


def _private_keys(text: bytes) -> Iterator[Span]:
    """Either edge is enough, as `head` and `tail` show only one."""
    for edge in _KEY_EDGE.finditer(text):
        start, stop = edge.span()
        if edge[1] == b"BEGIN":
            if body := _KEY_BODY.match(text, stop, stop + _LONGEST_KEY):
                yield Span(*body.span(1), "private key")
        elif body := _KEY_BODY.match(text[max(0, start - _LONGEST_KEY) : start][::-1]):
            yield Span(start - body.end(1), start, "private key")
