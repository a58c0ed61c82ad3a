"""Reading a shell's or a program's line, and finding it: on Linux and macOS, and in any sandbox."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping

from jupyter_pty.errors import PtyError
from jupyter_pty.term.shell.dialects import dialect_of

_SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[\]{}~#!\n]|^\s*\w+=")
_QUOTED = re.compile(r"'[^']*'")
_BUILTINS = {"cd", "exec", "exit", "read", "source", ".", "eval", "ulimit", "umask", "wait", ":"}
_LAUNCHD_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
_POWERSHELL = re.compile(r"(^|[\\/])(pwsh|powershell)(\.exe)?$", re.IGNORECASE)
_ITS_EXIT_CODE = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }"
"""By itself, PowerShell exits with 1 whatever its last program has failed with."""


def default_shell(env: Mapping[str, str]) -> str:
    """The user's own if commands can be run in it, since that is what a terminal is mostly for."""
    own = env.get("SHELL", "")
    if dialect_of([own]) is not None and shutil.which(own):
        return shlex.quote(own) + " -l" * _needs_login(own, env)
    return "bash" if shutil.which("bash", path=env.get("PATH")) else "/bin/sh"


def _needs_login(shell: str, env: Mapping[str, str]) -> bool:
    """A Mac's terminals all log in, so its users keep their settings where only a login reads them.

    A caller that has come through one has them, and another would put Apple's programs first.
    """
    name, path = os.path.basename(shell), env.get("PATH", "")
    if sys.platform != "darwin" or name not in ("bash", "zsh", "fish"):
        return False
    is_from_the_dock = _LAUNCHD_PATH in path and "/usr/local/bin" not in path
    bashrc = os.path.join(env.get("HOME", ""), ".bashrc")
    return is_from_the_dock or (name == "bash" and not os.path.exists(bashrc))


def variables(inherited: Mapping[str, str], cwd: str) -> dict[str, str]:
    """A terminal's whole environment."""
    return {"PWD": cwd, **inherited}


def program_words(line: str, shell: str) -> list[str]:
    """A plain command runs by itself, so that a missing one is an error and not exit code 127."""
    words = line.split()
    if _SHELL_SYNTAX.search(_QUOTED.sub("", line)) or (words and words[0] in _BUILTINS):
        return run_by(shell, line)
    return words_of(line, "program")


def run_by(shell: str, line: str) -> list[str]:
    return [shell, "-c", line + _ITS_EXIT_CODE * is_powershell(shell)]


def is_powershell(shell: str) -> bool:
    return _POWERSHELL.search(shell) is not None


def words_of(line: str, what: str, split: Callable[[str], list[str]] = shlex.split) -> list[str]:
    try:
        if "\0" in line or not line.strip():
            raise ValueError("it holds a NUL character" if line.strip() else "it is empty")
        return [line] if os.path.isabs(line) and os.path.isfile(line) else split(line)
    except ValueError as error:
        raise PtyError("invalid", f"The {what} {line!r} cannot be read: {error}.") from None


def find(name: str, env: Mapping[str, str], cwd: str) -> str | None:
    path = os.path.join(cwd, os.path.expanduser(name)) if "/" in name else name
    return shutil.which(path, path=env.get("PATH", os.defpath))
