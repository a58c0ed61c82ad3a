"""What a link is to start."""

from dataclasses import dataclass

from jupyter_pty.system.process_settings import ProcessSettings
from jupyter_pty.term.shell.dialects import Dialect


@dataclass(frozen=True, kw_only=True)
class Inside:
    """What to start inside a sandbox, once the program that leads there has arrived."""

    greeting: str
    is_remote: bool
    """It is behind a relay, with a tty of its own."""
    needs_keeper: bool = False
    """The relay's end is a login node, and no place for a shell."""
    only_logs_in: bool = False
    """The terminal is there for the login's questions, and ends once they are answered."""
    logs_in: bool
    shell: list[str]
    """Empty for the inside's default."""
    program: str | None
    env: dict[str, str]
    own_env: dict[str, str]
    first_folder: str
    folder: str
    needs_folder: bool


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]
    cwd: str
    dialect: Dialect | None = None
    """None for a program, and for a shell that has no hooks of ours."""
    nonce: str = ""
    inside: Inside | None = None
    is_login: bool = False
    """It leads to another machine, and its bytes must pass as they are."""
    process: ProcessSettings | None = None
