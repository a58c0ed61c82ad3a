"""Opening and replacing a file as other systems do."""

import msvcrt
import os
import sys
from pathlib import Path

import ntsecuritycon
import win32con
import win32file
import win32security

from jupyter_pty.system.windows.errors import as_os_errors

assert sys.platform == "win32"


def open_file(path: Path | str, flags: int, _mode: int = 0, /, *, alone: bool = False) -> int:
    """As `os.open`, but in binary, and the file can be renamed or deleted meanwhile.

    `alone` keeps other writers out until every copy of the descriptor is closed.
    """
    access = ntsecuritycon.FILE_READ_ATTRIBUTES
    if not flags & os.O_WRONLY:
        access |= ntsecuritycon.FILE_GENERIC_READ
    if flags & (os.O_WRONLY | os.O_RDWR):
        access |= ntsecuritycon.FILE_GENERIC_WRITE
    if flags & os.O_WRONLY and flags & os.O_APPEND:
        # Only a handle that can do nothing else appends in the processes that inherit it.
        access &= ~ntsecuritycon.FILE_WRITE_DATA
    sharing = win32con.FILE_SHARE_READ | win32con.FILE_SHARE_DELETE
    if not alone:
        sharing |= win32con.FILE_SHARE_WRITE
    creating = win32con.CREATE_ALWAYS if flags & os.O_TRUNC else win32con.OPEN_ALWAYS
    how = creating if flags & os.O_CREAT else win32con.OPEN_EXISTING
    with as_os_errors():
        handle = win32file.CreateFile(str(path), access, sharing, None, how, 0, None)
    return msvcrt.open_osfhandle(handle.Detach(), flags & os.O_APPEND | os.O_NOINHERIT)


def rewrite(path: Path, data: bytes) -> None:
    """All at once, and with the same list of who may open the file."""
    draft = path.with_name(f".pty-{os.urandom(6).hex()}.part")
    try:
        draft.touch(exist_ok=False)
        with as_os_errors():
            what = win32security.DACL_SECURITY_INFORMATION
            access = win32security.GetFileSecurity(str(path), what)
            win32security.SetFileSecurity(str(draft), what, access)
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
