"""Where the host keeps its files, and how its sockets are reached."""

import os
from dataclasses import dataclass
from pathlib import Path

from jupyter_pty.errors import PtyError
from jupyter_pty.state import machines
from jupyter_pty.system import peers

connect, listen = peers.connect, peers.listen


def chosen_folder() -> Path:
    """It may hold a state folder for each of several machines."""
    if named := os.environ.get("JUPYTER_PTY_DIR"):
        return Path(named).expanduser().absolute()
    from jupyter_core.paths import jupyter_data_dir

    return Path(jupyter_data_dir()) / "pty"


@dataclass(frozen=True)
class StateFolder:
    """One folder is one host, with its keeper and its history."""

    root: Path

    @classmethod
    def current(cls) -> "StateFolder":
        return cls(machines.choose(chosen_folder()))

    @property
    def history(self) -> Path:
        return self.root / "history.db"

    @property
    def log(self) -> Path:
        return self.root / "host.log"

    @property
    def notifiers(self) -> Path:
        return self.root / "notifiers.json"

    @property
    def hooks(self) -> Path:
        return self.root / "hooks"

    @property
    def servers(self) -> Path:
        return self.root / "servers"

    @property
    def host_socket(self) -> Path:
        return self.root / "host.sock"

    @property
    def host_lock(self) -> Path:
        return self.root / "host.lock"

    @property
    def start_lock(self) -> Path:
        """Whoever starts a host takes it, and the host has it as its stdin until it listens."""
        return self.root / "start.lock"

    @property
    def keeper_socket(self) -> Path:
        return self.root / "keeper.sock"

    @property
    def keeper_lock(self) -> Path:
        return self.root / "keeper.lock"

    def make_private(self) -> None:
        """Create the folder if need be, close it to other users and mark it as this machine's."""
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.check_owner()
            peers.close_to_others(self.root)
            is_ours = machines.claim(self.root)
        except OSError as error:
            raise PtyError(
                "unavailable",
                f"The state folder {self.root} cannot be used: {error.strerror}. "
                "Set JUPYTER_PTY_DIR to a folder of your own.",
            ) from error
        if not is_ours:
            raise PtyError(
                "unavailable",
                f"Another machine has just taken the state folder {self.root}. Try again with a "
                "new client, which gets a folder of its own.",
            )

    def check_owner(self) -> None:
        """Whoever owns the folder could put a socket there and be sent our environment."""
        if not peers.is_own(self.root):
            raise PtyError(
                "forbidden",
                f"The state folder {self.root} belongs to another user. "
                "Set JUPYTER_PTY_DIR to a folder of your own.",
            )


def identity(path: Path) -> tuple[int, int] | None:
    """Differs once the socket there has been deleted or replaced."""
    try:
        found = path.lstat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns
