"""Where the host keeps its files, and how its sockets are reached."""

import contextlib
import os
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from jupyter_pty.errors import PtyError
from jupyter_pty.state import machines
from jupyter_pty.system import peers

# The address of a Unix socket holds 104 bytes on macOS and 108 on Linux.
_LONGEST_ADDRESS = 100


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
            self.root.chmod(0o700)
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
        if self.root.stat().st_uid != os.geteuid():
            raise PtyError(
                "forbidden",
                f"The state folder {self.root} belongs to another user. "
                "Set JUPYTER_PTY_DIR to a folder of your own.",
            )


@contextlib.contextmanager
def _address(path: Path) -> Iterator[str]:
    """A name for the socket that fits an address, however deep its folder lies."""
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        yield str(path)
        return
    import tempfile  # Few need it, and it would slow the start of every client.

    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        link = Path(folder) / "state"
        link.symlink_to(path.parent)
        yield str(link / path.name)


def connect(path: Path) -> socket.socket:
    with contextlib.ExitStack() as on_failure, _address(path) as address:
        connection = on_failure.enter_context(socket.socket(socket.AF_UNIX))
        connection.settimeout(5)  # Or a listener that has stopped with a full queue would hold us.
        connection.connect(address)
        connection.settimeout(None)
        peers.check_listener(connection, path)
        on_failure.pop_all()
    return connection


def identity(path: Path) -> tuple[int, int] | None:
    """Differs once the socket there has been deleted or replaced."""
    try:
        found = path.lstat()
    except OSError:
        return None
    return found.st_ino, found.st_mtime_ns


def listen(path: Path) -> socket.socket:
    """Take over `path`. The caller holds the lock that says that no one else is listening."""
    path.unlink(missing_ok=True)
    listener = peers.PrivateListener(socket.AF_UNIX)
    with _address(path) as address:
        listener.bind(address)
    path.chmod(0o600)
    listener.listen(socket.SOMAXCONN)
    listener.setblocking(False)
    return listener
