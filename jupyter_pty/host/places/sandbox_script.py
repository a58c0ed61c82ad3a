"""The shell text that starts a terminal inside a sandbox.

Only the tty is sure to reach the inside. So the command line holds a short stub, which greets us
and evaluates the script that it then reads. Variables, which may be secrets, are in no command
line, and the far side needs nothing but a POSIX shell.
"""

import re
import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

from jupyter_pty.host.link.far import program
from jupyter_pty.host.link.launch import Inside
from jupyter_pty.host.places import launch, programs, tty_script
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.term.quoting import SHELL_NAME
from jupyter_pty.term.shell.dialects import Dialect, dialect_of, escaped

_PLAIN_PATH = re.compile(r"[\w /.+@-]+")


def stub(greeting: str, pythons: Sequence[str] = (), *, holds_jobs: bool = True) -> str:
    """It passes through the far side's login shell, so it has no `'`, `!` or line break.

    It names the first of `pythons` that can run a far keeper. None can hold jobs in a step of srun
    or as a container's first process, which end with the connection.
    """
    lasts = '[ -z "$SLURM_STEP_ID" ] && [ $$ -gt 1 ] && ' * holds_jobs
    names = " ".join(f'"{each}"' for each in pythons if _PLAIN_PATH.fullmatch(each))
    python = (
        f'"$([ -d /proc/self/task ] && {lasts}for each in {names}; do '
        '"$each" -ISc "import sys,zlib;sys.exit(sys.hexversion<0x3060000)" '
        '</dev/null >/dev/null 2>&1 && command -v "$each" && break; done)"'
    )
    return (
        "__pty_modes=$(stty -g 2>/dev/null) && stty raw -echo; "
        f'printf "\\033]133;pty={greeting};X;%s;%s;%s;%s\\007" "$(command -v bash)" '
        f'"$(command -v "${{SHELL:-sh}}")" "${{__pty_modes:+tty}}" {python * bool(pythons)}; '
        f"while IFS= read -r __pty_text; do case $__pty_text in *{greeting}*) break; esac; done; "
        '[ -z "$__pty_modes" ] || stty "$__pty_modes"; '
        f'eval "$(printf %b "${{__pty_text#*{greeting}}}")"'
    )


def python_of(greeting: bytes) -> str:
    return "".join(greeting.decode(errors="replace").split(";", 3)[3:])


def has_tty(greeting: bytes) -> bool:
    return greeting.split(b";")[2:3] != [b""]


def bridge(greeting: str, python: str) -> bytes:
    """The line for a stub that is to become a connection to far keepers."""
    script = f"stty raw -echo 2>/dev/null; exec {shlex.join(program.loader_argv(python))}"
    return greeting.encode() + escaped(script) + b"\n"


def choose_shell(inside: Inside, greeting: bytes) -> list[str]:
    """The user's own if commands can be run in it, as on this machine."""
    bash, own, *_ = greeting.decode(errors="replace").split(";")
    if inside.shell:
        return inside.shell
    known = dialect_of([own])
    if known is None or known.name == "sh":
        own = bash or "sh"
    return [own, "-l"] if inside.logs_in and own != "sh" else [own]


def answer(
    inside: Inside, shell: list[str], dialect: Dialect | None, nonce: str, key: str, hooks: Hooks
) -> bytes:
    """The line that the stub reads. `key` tags the script's own marks, as `nonce` the hooks'."""
    env, files = dict(inside.env), {}
    folder = f"/{key}"  # It stands for the hooks' folder, which the script has yet to make.
    argv = shell if inside.program is None else programs.program_words(inside.program, shell[0])
    if dialect is not None:
        argv = launch.with_hooks(argv, dialect, env, inside.own_env, PurePosixPath(folder), nonce)
        files = dict(hooks.scripts)
    if inside.is_remote:
        files["watch.sh"] = tty_script.SCRIPTS["watch.sh"]

    def quoted(text: str) -> str:
        return '"$__pty_place"'.join(map(shlex.quote, text.split(folder)))

    exports = [
        # The hooks hand back to what these two were, which only the inside knows.
        f'[ -z "${{{name}+set}}" ] || export JUPYTER_PTY_{name}="${name}"'
        for name in ("ZDOTDIR", "ENV")
        if folder in env.get(name, "")
    ]
    plain = {name: value for name, value in env.items() if SHELL_NAME.fullmatch(name)}
    exports += [f"command export {name}={quoted(value)}" for name, value in plain.items()]
    odd = [f"{name}={value}" for name, value in env.items() if name not in plain]
    values = {
        "key": key,
        "nonce": nonce,
        "name": inside.greeting,
        "is_remote": "1" * inside.is_remote,
        "first_folder": inside.first_folder,
        "folder": inside.folder,
        "needs_folder": "1" * inside.needs_folder,
        "program": argv[0],
    }
    start = " ".join(map(quoted, ["env", "--", *odd, *argv] if odd else argv))
    functions = ["__pty_export() {", *exports, "}", f"__pty_start() {{ exec {start}; }}"]
    script = tty_script.assemble("enter.sh", values, files, functions)
    return inside.greeting.encode() + escaped(script) + b"\n"
