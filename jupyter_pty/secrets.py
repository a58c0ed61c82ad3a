"""Which variables look like secrets, and so stay off the disk and out of replies."""

import re
from collections.abc import Mapping

MASK = "********"

_NAME = re.compile(
    r"TOKEN(?!IZER)|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY|ACCESSKEY|PRIVATEKEY"
    r"|(^|_)(KEY|KEYS|PASS|PAT|COOKIE|DSN|JWT|BEARER|AUTHORIZATION)(_|$)|_(AUTH|PWD)$",
    re.IGNORECASE,
)
_URL_WITH_PASSWORD = re.compile(r"://[^/\s:@]*:[^/\s@]+@")


def is_secret(name: str, value: str) -> bool:
    return bool(_NAME.search(name) or _URL_WITH_PASSWORD.search(value))


def masked(env: Mapping[str, str]) -> dict[str, str]:
    return {name: MASK if is_secret(name, value) else value for name, value in env.items()}
