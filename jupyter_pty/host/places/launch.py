"""What to start for a terminal: its program, its folder and its environment, all checked."""

import os
import re
from collections.abc import Mapping
from pathlib import PurePath

from jupyter_pty import secrets
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link import local
from jupyter_pty.host.link.launch import Launch
from jupyter_pty.host.places.profiles import Profile
from jupyter_pty.host.shell.hook_scripts import Hooks, hooked_arguments
from jupyter_pty.term.quoting import SHELL_NAME
from jupyter_pty.term.shell.dialects import Dialect, dialect_of

_LONGEST_COMMAND = 2_000_000
_LONGEST_VARIABLE = 130_000  # Past 128 KiB in one variable, Linux starts no program at all.
_VARIABLE_NAME = re.compile(r"[^=\x00]+")

# These describe the terminal that the creator sits in, not the new one. The inspector's key is no
# terminal's business, and `env` would print it into the history.
_OUTER_TERMINAL = re.compile(
    r"TERM(_PROGRAM.*|_SESSION_ID|CAP)?|TMUX(_PANE)?|STY|LINES|COLUMNS|(OLD)?PWD|SHLVL|_"
    r"|(VTE|KITTY|ITERM|WEZTERM|GHOSTTY|WT)_.*|JUPYTER_PTY_(SHELL_COUNT|PRIVATE|NO_PAGER|OLD_.*|INSPECTOR_KEY)"
)
# The shell's own, or those by which our hooks get in.
_NOT_SET_AGAIN = re.compile(
    r"JUPYTER_PTY_.*|__pty_.*|PS[0-4]|R?PROMPT(_COMMAND)?|HIST.*|ENV|ZDOTDIR|XDG_DATA_DIRS|COLORTERM"
    r"|(SHELL|BASH)OPTS|BASH_VERSINFO|E?[UG]ID|PPID|USERNAME|TMOUT|(?i:PSModulePath)"
)


def plan_launch(
    record: TerminalRecord,
    profile: Profile,
    inherited: Mapping[str, str],
    hooks: Hooks,
    path_first: str | None,
    keeps_env: bool,
) -> Launch:
    env = local.programs.variables(terminal_variables(record, inherited, profile), record.cwd)
    argv = locate(local.programs.words_of(profile.shell, "shell"), "shell", env, record.cwd)
    if record.program is not None:
        check_command(record.program)
        argv = locate(
            local.programs.program_words(record.program, argv[0]), "program", env, record.cwd
        )
        return Launch(argv, env, record.cwd)
    dialect = dialect_of(argv)
    if dialect is None:
        return Launch(argv, env, record.cwd)
    if path_first and "PATH" not in map(str.upper, profile.env):
        env["JUPYTER_PTY_PATH_FIRST"] = path_first
    nonce = os.urandom(8).hex()
    kept = without_outer_terminal(inherited) if keeps_env else {}
    kept = {name: value for name, value in kept.items() if not _NOT_SET_AGAIN.fullmatch(name)}
    argv = with_hooks(argv, dialect, env, kept | profile.env, hooks.install(), nonce)
    return Launch(argv, env, record.cwd, dialect, nonce)


def without_outer_terminal(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if not _OUTER_TERMINAL.fullmatch(name)}


def terminal_variables(
    record: TerminalRecord, inherited: Mapping[str, str], profile: Profile
) -> dict[str, str]:
    env = without_outer_terminal(inherited) | {"COLORTERM": "truecolor"} | profile.env
    env |= {"JUPYTER_PTY_PRIVATE": "1"} if record.private else {}
    return env | {"JUPYTER_PTY_TERMINAL": record.id}


def with_hooks(
    argv: list[str],
    dialect: Dialect,
    env: dict[str, str],
    own_env: Mapping[str, str],
    folder: PurePath,
    nonce: str,
) -> list[str]:
    """The arguments that start a shell with our hooks. `env` is changed to match."""
    # The rc files run first, and may set these too. The hooks then set them again.
    again = {name: value for name, value in own_env.items() if SHELL_NAME.fullmatch(name)}
    if again:
        env["JUPYTER_PTY_AGAIN"] = " ".join(again)
        env |= {f"JUPYTER_PTY_AGAIN_{name}": value for name, value in again.items()}
    hooked = hooked_arguments(dialect, argv, env, folder)
    if hooked is not None:
        env |= {"JUPYTER_PTY_NONCE": nonce, "JUPYTER_PTY_HOOKS": str(folder)}
    return hooked or argv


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
    while not (os.path.isdir(cwd) and os.access(cwd, os.X_OK)):
        if cwd == os.path.dirname(cwd):  # A drive may be gone too.
            return cwd and os.path.expanduser("~")
        cwd = os.path.dirname(cwd)
    return cwd


def check_variables(env: Mapping[str, str]) -> None:
    for name, value in env.items():
        if not _VARIABLE_NAME.fullmatch(name):
            raise PtyError("invalid", f"{name!r} cannot be a variable's name.")
        if "\0" in value:
            raise PtyError("invalid", f"The value of {name} holds a NUL character.")
        if len(os.fsencode(name + value)) > _LONGEST_VARIABLE:
            raise PtyError(
                "limit", f"{name[:80]} is over {_LONGEST_VARIABLE:,} bytes. Put it in a file."
            )


def changed_variables(
    env: Mapping[str, str], set_env: Mapping[str, str], unset_env: list[str]
) -> dict[str, str]:
    check_variables({**set_env, **dict.fromkeys(unset_env, "")})
    if both := sorted(set_env.keys() & unset_env):
        raise PtyError("invalid", f"{both[0]} is to be both set and unset. Choose one.")
    # A profile that was read and is sent back has its secrets masked, and must not lose them.
    shown = secrets.masked(env)
    changed = {name: value for name, value in set_env.items() if shown.get(name) != value}
    if renamed := [name for name, value in changed.items() if value == secrets.MASK]:
        gone = [name for name in unset_env if shown.get(name) == secrets.MASK]
        if len(renamed) > 1 or len(gone) != 1:
            raise PtyError(
                "invalid",
                f"{secrets.MASK} stands for a secret, and it is not clear which one "
                f"{renamed[0][:80]} should get. Give its value, or rename one secret at a time.",
            )
        changed[renamed[0]] = env[gone[0]]
    return {name: value for name, value in {**env, **changed}.items() if name not in unset_env}


def check_command(command: str) -> None:
    if "\0" in command:
        raise PtyError("invalid", "The command holds a NUL character, which no shell can take.")
    if len(command) > _LONGEST_COMMAND:
        raise PtyError(
            "limit", f"The command is over {_LONGEST_COMMAND:,} characters. Put it in a file."
        )


def check_startup(commands: list[str], program: str | None) -> None:
    for command in commands:
        check_command(command)
    if program is not None and commands:
        raise PtyError("invalid", "Startup commands need a shell, and not a program.")


def locate(argv: list[str], what: str, env: Mapping[str, str], cwd: str) -> list[str]:
    if (found := local.programs.find(argv[0], env, cwd)) is None:
        name = os.path.join(cwd, os.path.expanduser(argv[0])) if "/" in argv[0] else argv[0]
        raise PtyError(
            "invalid",
            f"The {what} '{name}' does not exist or is not executable. Name another.",
        )
    return [found, *argv[1:]]
