"""Merging our entry into a client's own file, in which all else stays as the user wrote it."""

import os
import re
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import tomlkit
from tomlkit.exceptions import TOMLKitError

from jupyter_pty.errors import PtyError
from jupyter_pty.mcp import jsonc
from jupyter_pty.mcp.configs import NAME, ClientConfig

Json = dict[str, Any]

_BOM = "\ufeff"
_ADDRESS = ("command", "args", "url", "httpUrl")
_ALWAYS_OURS = (*_ADDRESS, "type", "JUPYTER_PTY_DIR")
_TOKENS = ("Authorization", "JUPYTER_PTY_TOKEN")
"""One that the user has pasted in must not go to another server."""
_USERS_FLAGS = ("--tools", "--project", "--client")
_OF_STDIO = ("command", "args", "cwd", "env", "env_vars", "environment")
_OF_HTTP = ("url", "httpUrl", "oauth", "bearer_token_env_var")
_HEADERS = ("headers", "http_headers", "env_http_headers")


def install(config: ClientConfig, path: Path) -> bool:
    """Whether the file had to change. A link to it stays a link."""
    try:
        real = Path(os.path.realpath(path))
        old = real.read_bytes().decode() if real.exists() else ""
        new = _merged(old, config)
        if new != old:
            _write(real, new.encode())
    except OSError as error:
        raise PtyError("unavailable", f"Cannot change {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise PtyError("invalid", f"{path} is not UTF-8 text, and is left as it is.") from None
    except (ValueError, TOMLKitError) as error:
        raise PtyError(
            "invalid", f"{path} is left as it is, since it cannot be merged: {error}."
        ) from None
    return new != old


def _merged(original: str, config: ClientConfig) -> str:
    text = original.removeprefix(_BOM)
    is_crlf = "\r\n" in text and text.count("\r\n") == text.count("\n")
    text = text.replace("\r\n", "\n") if is_crlf else text
    loads = tomllib.loads if config.is_toml else jsonc.loads
    text = text if text.strip() else config.text
    theirs = loads(text)
    wanted = _wanted(theirs, config.document)
    if config.is_toml and theirs != wanted and _is_toml(appended := f"{text}\n{config.text}"):
        text = appended  # tomlkit could put it between a table and that table's comment.
    for path, value in _changes(loads(text), wanted):
        if config.is_toml:
            text = _put_in_toml(text, path, value)
        else:
            text = jsonc.remove(text, path) if value is None else jsonc.put(text, path, value)
    if loads(text) != wanted:
        raise ValueError("the entry does not fit its layout. Merge it by hand")
    return _BOM * original.startswith(_BOM) + (text.replace("\n", "\r\n") if is_crlf else text)


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _put_in_toml(text: str, path: Sequence[str], value: Any) -> str:
    document = tomlkit.parse(text)
    table: Any = reduce(getitem, path[:-1], document)
    if value is None:
        del table[path[-1]]
    elif isinstance(value, dict):
        table[path[-1]] = tomlkit.inline_table()  # A header would take in the keys below it.
        table[path[-1]].update(value)
    else:
        table[path[-1]] = value
    return tomlkit.dumps(document)


def _wanted(theirs: Any, ours: Json) -> Json:
    """Their document with our entry. What they have set in that entry stays, where it can."""
    section = next(iter(ours))
    servers = theirs.get(section, {}) if isinstance(theirs, dict) else None
    if not isinstance(servers, dict) or not isinstance(old := servers.get(NAME, {}), dict):
        raise ValueError(f"it should hold a table of servers under {section!r}")
    new = ours[section][NAME]
    if _is_confined(old) and not _is_confined(new):
        raise ValueError("its entry confines the agent. Give --sandbox again, or remove the entry")
    new = new | {key: _with_options(old.get(key), new[key]) for key in _ADDRESS if key in new}
    # Clients refuse an entry that has keys of both transports.
    outdated = {
        "type",
        *_ADDRESS,
        *(_OF_HTTP + _HEADERS if "command" in new else _OF_STDIO),
    } - new.keys()
    kept = {key: value for key, value in old.items() if key not in outdated}
    is_same_server = all(old.get(key) == new.get(key) for key in _ADDRESS)
    entry = _overlaid(kept, new, _ALWAYS_OURS if is_same_server else _ALWAYS_OURS + _TOKENS)
    whole: Json = _overlaid(theirs, ours, ())
    return whole | {section: servers | {NAME: entry}}


def _is_confined(entry: Json) -> bool:
    return re.search(r"'--sandbox|[?&]sandbox=", str([*map(entry.get, _ADDRESS)])) is not None


def _with_options(old: Any, new: Any) -> Any:
    """Our arguments or address, with the options that the user has added to the old one."""
    if isinstance(old, list) and isinstance(new, list):
        for at, word in enumerate(map(str, old)):
            flag, has_value, _ = word.partition("=")
            if flag in _USERS_FLAGS and flag not in new:
                new = new + old[at : at + (1 if has_value else 2)]
    elif isinstance(old, str) and "?" in new:
        ours = dict(parse_qsl(urlsplit(new).query))
        for name, value in parse_qsl(urlsplit(old).query):
            if f"--{name}" in _USERS_FLAGS and name not in ours:
                new += f"&{urlencode({name: value})}"
    return new


def _overlaid(old: Any, new: Any, replaced: Sequence[str]) -> Any:
    """The old values, but for the keys that are `replaced`, and what only the new has."""
    if isinstance(old, dict) and isinstance(new, dict):
        shared = {key for key in new if key in old and key not in replaced}
        return old | new | {key: _overlaid(old[key], new[key], replaced) for key in shared}
    if isinstance(old, list) and isinstance(new, list):
        return old + [each for each in new if _name(each) not in map(_name, old)]
    return old


def _name(item: Any) -> Any:
    """Of a variable, or of one of VS Code's inputs."""
    return item.get("id") if isinstance(item, dict) else item


def _changes(old: Json, new: Json, at: Sequence[str] = ()) -> Iterator[tuple[list[str], Any]]:
    """Each place that differs, with its new value, or None if it is to go."""
    for key in old | new:
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _changes(old[key], new[key], [*at, key])
        elif old.get(key) != new.get(key):
            yield [*at, key], new.get(key)


def _write(path: Path, data: bytes) -> None:
    """All at once, so that neither a full disk nor a running client meets half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab") as file:  # A file that is read-only is refused, and not replaced.
        owner = os.fstat(file.fileno())
    if sys.platform == "win32":
        from jupyter_pty.system.windows import files

        files.rewrite(path, data)
        return
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        shutil.copymode(path, draft)
        os.chown(draft, owner.st_uid, owner.st_gid)
        draft.replace(path)
