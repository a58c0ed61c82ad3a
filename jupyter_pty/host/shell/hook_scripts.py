"""The scripts in `hooks/`, and how each kind of shell is made to load them at its start."""

import hashlib
import os
import sys
from pathlib import Path, PurePath

from jupyter_pty.system.files import PRIVATE_FOLDER, open_private
from jupyter_pty.term.shell.dialects import Dialect, PowerShell

_LOGIN = {"-l", "--login"}


def hooked_arguments(
    dialect: Dialect, argv: list[str], env: dict[str, str], hooks: PurePath
) -> list[str] | None:
    """The arguments that start a shell with our hooks, with `env` changed to match.

    None if its own arguments rule that out: it then loads them from a typed line.
    """
    if dialect.name == "cmd":  # No hook is there to act on these.
        for name in [each for each in env if each.startswith("JUPYTER_PTY_AGAIN")]:
            del env[name]
        if first := env.pop("JUPYTER_PTY_PATH_FIRST", None):
            env["PATH"] = f"{first};{env.get('PATH', '')}"
        return None
    if dialect.name == "fish":
        return [*argv, "--init-command", "builtin source $JUPYTER_PTY_HOOKS/hooks.fish"]
    if isinstance(dialect, PowerShell):
        before = [";"] if dialect.runs_command_first(argv) else ["-NoExit", "-Command"]
        return [*argv, *before, dialect.loader("$env:JUPYTER_PTY_NONCE", "$env:JUPYTER_PTY_HOOKS")]
    if set(argv[1:]) - {"-i"} - (set() if dialect.name == "sh" else _LOGIN):
        return None
    if dialect.name == "bash":
        if _LOGIN & set(argv):  # With -l, bash would ignore --rcfile.
            env["JUPYTER_PTY_LOGIN"] = "1"
        return [argv[0], "--rcfile", str(hooks / "bashrc")]
    name, path = ("ZDOTDIR", hooks) if dialect.name == "zsh" else ("ENV", hooks / "env.sh")
    if name in env:
        env[f"JUPYTER_PTY_{name}"] = env[name]
    env[name] = str(path)
    return argv


class Hooks:
    """The hook scripts, copied into the state folder so that they outlast our environment."""

    def __init__(self, parent: Path) -> None:
        source = Path(__file__).parent / "hooks"
        self.scripts = {path.name: path.read_bytes() for path in sorted(source.iterdir())}
        self.scripts[".zshenv"] = self.scripts.pop("zshenv")
        # Each version has its own folder, since running shells go on using the one they loaded.
        self._folder = parent / hashlib.sha256(repr(self.scripts).encode()).hexdigest()[:12]

    def install(self) -> Path:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=PRIVATE_FOLDER, exist_ok=True)
        for name, script in self.scripts.items():
            path = self._folder / name
            if not path.exists() or path.stat().st_size != len(script):
                with open(open_private(path, os.O_WRONLY | os.O_TRUNC), "wb") as file:
                    file.write(script)
        if sys.platform == "win32":
            # What the Store's Python writes to AppData lies elsewhere for any other program.
            return (self._folder / "hooks.ps1").resolve().parent
        return self._folder
