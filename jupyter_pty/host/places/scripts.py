"""The shell text that starts a terminal inside a sandbox, or brings our hooks to a nested shell.

Only the tty is sure to reach the inside. So the command line holds a short stub, which greets us
and evaluates the script that it then reads. Variables, which may be secrets, are in no command
line, and the far side needs nothing but a POSIX shell.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link import programs
from jupyter_pty.host.link.far import program
from jupyter_pty.host.link.launch import EntryState
from jupyter_pty.host.places import bubblewrap, launch
from jupyter_pty.host.places.profiles import Profile
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.term.quoting import SHELL_NAME, quoted
from jupyter_pty.term.shell.dialects import DIALECTS, Dialect, as_one_word, dialect_of, escaped
from jupyter_pty.term.shell.session import SessionState
from jupyter_pty.term.shell.stack import NestedShell

_COMMENT = re.compile(r"^ *#.*\n", re.MULTILINE)
_SCRIPTS = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("*.sh")}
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


class Found(NamedTuple):
    """What the stub says."""

    bash: str = ""
    shell: str = ""
    tty: str = "tty"
    python: str = ""

    @classmethod
    def read(cls, text: bytes) -> "Found":
        return cls(*text.decode(errors="replace").split(";", 3))

    def default_shell(self, *, logs_in: bool) -> list[str]:
        """The user's own if commands can be run in it, as on this machine."""
        known = dialect_of([self.shell])
        own = self.shell if known and known.name != "sh" else self.bash or "sh"
        return [own, "-l"] if logs_in and own != "sh" else [own]


def bridge(greeting: str, python: str) -> bytes:
    """The line for a stub that is to become a connection to far keepers."""
    script = f"stty raw -echo 2>/dev/null; exec {shlex.join(program.loader_argv(python))}"
    return greeting.encode() + escaped(script) + b"\n"


def for_sandbox(
    entry: EntryState,
    sandbox: SandboxRecord,
    record: TerminalRecord,
    profile: Profile,
    session: SessionState | None,
    hooks: Hooks,
) -> bytes:
    """The line that the stub reads. It starts `record.shell`, or the record's program."""
    key, nonce = entry.scanner.nonce, session.scanner.nonce if session else ""
    passed_on = bubblewrap.variables(record.inherited_env) if sandbox.kind == "bubblewrap" else {}
    passed_on = {name: value for name, value in passed_on.items() if name not in record.unset}
    env = {"TERM": "xterm-256color"} | launch.terminal_variables(record, passed_on, profile)
    argv, files = programs.words_of(record.shell, "shell"), {}
    folder = f"/{key}"  # It stands for the hooks' folder, which the script has yet to make.
    if record.program is not None:
        argv = programs.program_words(record.program, argv[0])
    if session is not None:
        dialect = DIALECTS[session.dialect]
        argv = launch.with_hooks(argv, dialect, env, profile.env, PurePosixPath(folder), nonce)
        files = dict(hooks.scripts)
    if entry.is_remote:
        files["watch.sh"] = _SCRIPTS["watch.sh"]

    exports = [
        # The hooks hand back to what these two were, which only the inside knows.
        f'[ -z "${{{name}+set}}" ] || export JUPYTER_PTY_{name}="${name}"'
        for name in ("ZDOTDIR", "ENV")
        if folder in env.get(name, "")
    ]
    plain = {name: value for name, value in env.items() if SHELL_NAME.fullmatch(name)}
    exports += [f"command export {name}={_placed(value, folder)}" for name, value in plain.items()]
    odd = [f"{name}={value}" for name, value in env.items() if name not in plain]
    values = {
        "key": key,
        "nonce": nonce,
        "name": entry.greeting or "",
        "is_remote": "1" * entry.is_remote,
        "first_folder": entry.first_folder,
        "folder": record.cwd,
        "needs_folder": "1" * entry.needs_folder,
        "program": argv[0],
    }
    start = " ".join(
        _placed(word, folder) for word in (["env", "--", *odd, *argv] if odd else argv)
    )
    functions = ["__pty_export() {", *exports, "}", f"__pty_start() {{ exec {start}; }}"]
    script = _assemble("enter.sh", values, files, functions)
    return values["name"].encode() + escaped(script) + b"\n"


def nested_line(dialect: Dialect, nonce: str) -> str:
    """It changes nothing in a shell that gets no answer. The hooks know it by `__pty_nonce=`."""
    text = f"__pty_nonce=; exec 4>&1 >/dev/tty; {stub(nonce)}"
    child = f"/bin/sh -c {quoted(text, dialect.name)}"
    if dialect.name == "fish":
        return f" {child} $fish_pid | builtin source"
    return f' \\eval "$({child} $$)"'


def for_nested(shell: NestedShell, hooks: Hooks, near_folder: str) -> bytes:
    """What the stub reads. `near_folder` has the hooks already, if the shell can reach it."""
    dialect, nonce = DIALECTS[shell.session.dialect], shell.session.scanner.nonce
    others = {f".{name}" for name in DIALECTS if name not in ("sh", dialect.name)} | {".ps1"}
    files = {name: text for name, text in hooks.scripts.items() if Path(name).suffix not in others}
    files["watch.sh"] = _SCRIPTS["watch.sh"]
    values = {"key": nonce + shell.secret, "name": nonce, "place": near_folder}
    words = _placed(dialect.loading_line(nonce + shell.secret, "FOLDER"), "FOLDER")
    function = f"__pty_print_loading_line() {{ printf %s {words}; }}"
    script = _assemble("nested.sh", values, files, [function])
    return nonce.encode() + as_one_word(escaped(script)) + b"\n"


def _placed(text: str, stand_in: str) -> str:
    """As one word, with the hooks' folder for `stand_in`."""
    return '"$__pty_place"'.join(map(shlex.quote, text.split(stand_in)))


def _assemble(
    name: str, values: Mapping[str, str], files: Mapping[str, bytes], functions: list[str]
) -> str:
    """One of `_SCRIPTS`, after what it uses. `place.sh` needs the values `key` and `name`."""
    lines = [f"__pty_{each}={shlex.quote(value)}" for each, value in values.items()]
    writes = [
        f'printf %s {shlex.quote(_bare(text))} >"$__pty_place/{file}" &&'
        for file, text in files.items()
    ]
    lines += ["__pty_write_files() {", *writes, ":", "}", *functions]
    return "\n".join([*lines, _bare(_SCRIPTS["place.sh"]), _bare(_SCRIPTS[name])])


def _bare(script: bytes) -> str:
    return _COMMENT.sub("", script.decode())
