"""What to start for a terminal: its program, its folder and its environment, all checked."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass

from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.shell.dialects import Dialect, Hooks, dialect_of

_LONGEST_COMMAND = 2_000_000
_VARIABLE_NAME = re.compile(r"[^=\x00]+")
_SHELL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_SHELL_SYNTAX = re.compile(r"[|&;<>()$`*?\[\]{}~#!\n]|^\s*\w+=")
_QUOTED = re.compile(r"'[^']*'")
_BUILTINS = {"cd", "exec", "exit", "read", "source", ".", "eval", "ulimit", "umask", "wait", ":"}

# These describe the terminal that the creator sits in, not the new one.
_OUTER_TERMINAL = re.compile(
    r"TERM(_PROGRAM.*|_SESSION_ID|CAP)?|TMUX(_PANE)?|STY|LINES|COLUMNS|(OLD)?PWD|SHLVL|_"
    r"|(VTE|KITTY|ITERM|WEZTERM|GHOSTTY)_.*|JUPYTER_PTY_(SHELL_COUNT|NO_PAGER|OLD_.*)"
)


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]
    cwd: str
    dialect: Dialect | None = None
    """None for a program, and for a shell that has no hooks of ours."""
    nonce: str = ""


def plan_launch(
    record: TerminalRecord, inherited: Mapping[str, str], hooks: Hooks, path_first: str | None
) -> Launch:
    env = {name: value for name, value in inherited.items() if not _OUTER_TERMINAL.fullmatch(name)}
    env |= {"COLORTERM": "truecolor", "PWD": record.cwd} | record.env
    env["JUPYTER_PTY_TERMINAL"] = record.id
    argv = _command_line(record.shell, "shell", env, record.cwd)
    if record.program is not None:
        return Launch(_program(record.program, argv[0], env, record.cwd), env, record.cwd)
    dialect = dialect_of(argv)
    if dialect is None:
        return Launch(argv, env, record.cwd)
    if path_first and "PATH" not in record.env:
        env["JUPYTER_PTY_PATH_FIRST"] = path_first
    # The rc files run first, and may set these too. The hooks then set them again.
    again = {name: value for name, value in record.env.items() if _SHELL_NAME.fullmatch(name)}
    if again:
        env["JUPYTER_PTY_AGAIN"] = " ".join(again)
        env |= {f"JUPYTER_PTY_AGAIN_{name}": value for name, value in again.items()}
    nonce, folder = os.urandom(8).hex(), hooks.install()
    hooked = dialect.hook_into(argv, env, folder)
    if hooked is not None:
        env |= {"JUPYTER_PTY_NONCE": nonce, "JUPYTER_PTY_HOOKS": str(folder)}
    return Launch(hooked or argv, env, record.cwd, dialect, nonce)


def default_shell(env: Mapping[str, str]) -> str:
    """The user's own if commands can be run in it, since that is what a terminal is mostly for."""
    own = env.get("SHELL", "")
    if dialect_of([own]) is not None and shutil.which(own):
        return shlex.quote(own)
    return "bash" if shutil.which("bash", path=env.get("PATH")) else "/bin/sh"


def check_folder(cwd: str, base: str) -> str:
    """The absolute form of a folder that a terminal can start in."""
    folder = os.path.normpath(os.path.join(base, os.path.expanduser(cwd)))
    if not os.path.isdir(folder):
        fault = "is not a folder" if os.path.exists(folder) else "does not exist"
    elif not os.access(folder, os.X_OK):
        fault = "may not be entered"
    else:
        return folder
    raise PtyError("invalid", f"The cwd '{folder}' {fault}. Create it, or name another.")


def nearest_folder(cwd: str) -> str:
    """A terminal's last folder may be gone by the time it restarts."""
    while not (os.path.isdir(cwd) and os.access(cwd, os.X_OK)) and cwd != os.path.dirname(cwd):
        cwd = os.path.dirname(cwd)
    return cwd


def check_variables(env: Mapping[str, str]) -> None:
    for name, value in env.items():
        if not _VARIABLE_NAME.fullmatch(name):
            raise PtyError("invalid", f"{name!r} cannot be a variable's name. Mend `env`.")
        if "\0" in value:
            raise PtyError("invalid", f"The value of {name} holds a NUL character. Mend `env`.")


def check_command(command: str) -> None:
    if "\0" in command:
        raise PtyError("invalid", "The command holds a NUL character, which no shell can take.")
    if len(command) > _LONGEST_COMMAND:
        raise PtyError(
            "limit", f"The command is over {_LONGEST_COMMAND:,} characters. Put it in a file."
        )


def _program(line: str, shell: str, env: Mapping[str, str], cwd: str) -> list[str]:
    """A plain command runs by itself, so that a missing one is an error and not exit code 127."""
    check_command(line)
    words = line.split()
    if _SHELL_SYNTAX.search(_QUOTED.sub("", line)) or (words and words[0] in _BUILTINS):
        return [shell, "-c", line]
    return _command_line(line, "program", env, cwd)


def _command_line(line: str, what: str, env: Mapping[str, str], cwd: str) -> list[str]:
    try:
        name, *arguments = (
            [line] if os.path.isabs(line) and os.path.isfile(line) else shlex.split(line)
        )
    except ValueError as error:
        fault = error if line.strip() else "it is empty"
        raise PtyError("invalid", f"The {what} {line!r} cannot be read: {fault}.") from None
    if "/" in name:
        name = os.path.join(cwd, os.path.expanduser(name))
    found = None if "\0" in line else shutil.which(name, path=env.get("PATH", os.defpath))
    if found is None:
        raise PtyError(
            "invalid",
            f"The {what} '{name}' does not exist or is not executable. Name another.",
        )
    return [found, *arguments]
