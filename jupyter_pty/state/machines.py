"""Giving each machine that shares a home folder a state folder of its own.

Two machines must never write one SQLite file: where locks do not reach across, commits vanish.
So a folder bears the mark of the machine that last started a host in it.
"""

import itertools
import os
import socket
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_ID_FILES = ("/etc/machine-id", "/var/lib/dbus/machine-id")
_CONTAINER = "container"


class Mark(NamedTuple):
    machine: str
    """It lasts across reboots. All containers have the same, since nothing of one lasts."""
    life: str
    """It tells apart those with the same `machine` that run at once."""


def own_mark() -> Mark:
    machine, life = _identify()
    if named := os.environ.get("JUPYTER_PTY_MACHINE"):
        machine = _digest(named)
    return Mark(machine, life)


def choose(base: Path) -> Path:
    """`base`, unless it is another machine's. It writes nothing."""
    own = own_mark()
    if _read_mark(base) in (own, None):
        return base
    numbered = (base / "machines" / f"{own.machine}-{number}" for number in itertools.count(1))
    marked = [base]
    while _read_mark(unused := next(numbered)):
        marked.append(unused)
    present = (folder for folder in marked if _read_mark(folder) == own)
    return next(itertools.chain(present, filter(_is_left_to_us, marked)), unused)


def claim(folder: Path) -> bool:
    """Mark a folder as ours. False if another machine has taken it since it was chosen."""
    own, mark = own_mark(), folder / "machine"
    if _read_mark(folder) == own:
        return True
    draft = folder / f"machine.{os.urandom(4).hex()}"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
            file.write(" ".join(own))
        try:
            os.link(draft, mark)  # Of two that come at once, one fails, even on NFS.
        except OSError:
            if _read_mark(folder) is None or _is_left_to_us(folder):
                os.replace(draft, mark)
    except OSError:
        # On a full disk the host is needed all the more, to make room.
        return _read_mark(folder) is None or _is_left_to_us(folder)
    finally:
        draft.unlink(missing_ok=True)
    return _read_mark(folder) == own


def _read_mark(folder: Path) -> Mark | None:
    fields = _read(folder / "machine").split()
    return Mark(*fields) if len(fields) == 2 else None


def _is_left_to_us(folder: Path) -> bool:
    """By this machine before a reboot, or by a container that has stopped."""
    mark = _read_mark(folder)
    return mark is not None and mark.machine == own_mark().machine and not _is_in_use(folder)


def _is_in_use(folder: Path) -> bool:
    from jupyter_pty.system.daemons import is_locked

    return is_locked(folder / "keeper.lock") or is_locked(folder / "host.lock")


@cache
def _identify() -> Mark:
    if sys.platform == "win32":
        # Machines that were made of one image may have one id, but not one name.
        return Mark(_digest(_id_of_windows()), _digest(socket.gethostname()))
    boot = _read("/proc/sys/kernel/random/boot_id")
    if _in_container():
        # An image's machine id changes with each build. The file, unlike the name that the kernel
        # gives, is the same in a sandbox inside the container.
        return Mark(_CONTAINER, _digest(boot + _read("/etc/hostname")))
    machine = next(filter(None, map(_read, _ID_FILES)), "") or _id_of_mac()
    return Mark(_digest(machine), _digest(boot))


def _in_container() -> bool:
    has_flag = os.path.exists("/.dockerenv") or os.path.exists("/run/.containerenv")
    return has_flag or _read("/etc/hosts").startswith("# Kubernetes-managed")


def _id_of_mac() -> str:
    if sys.platform != "darwin":
        return ""
    import ctypes

    uuid, no_wait = ctypes.create_string_buffer(16), (ctypes.c_long * 2)()
    return "" if ctypes.CDLL(None).gethostuuid(uuid, no_wait) else uuid.raw.hex()


def _id_of_windows() -> str:
    if sys.platform == "win32":
        import winreg

        place = (winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Microsoft\Cryptography")
        access = winreg.KEY_READ | winreg.KEY_WOW64_64KEY
        with suppress(OSError), winreg.OpenKey(*place, access=access) as key:
            return str(winreg.QueryValueEx(key, "MachineGuid")[0])
    return ""


def _read(path: str | Path) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return file.read(256).decode(errors="replace").strip()
    return ""


def _digest(text: str) -> str:
    """A machine's id is not meant to be shown."""
    return f"{zlib.crc32(os.fsencode(text)):08x}"
