"""Microsoft's pseudoconsole, and starting a program on one. pywin32 has neither.

pywinpty's own class gives text where we need bytes, and can start a program neither suspended nor
with pipes. So we use the console that it ships, and not that class.
"""

import ctypes
import functools
import importlib.util
import os
import sys
from collections.abc import Mapping
from ctypes import wintypes
from pathlib import Path
from typing import NamedTuple

assert sys.platform == "win32"

import msvcrt

from jupyter_pty.system.windows.wine import IS_WINE

_KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
_USE_STD_HANDLES = 0x100
_SUSPENDED, _UNICODE_ENVIRONMENT, _EXTENDED_STARTUP = 0x4, 0x400, 0x80000
_HANDLE_LIST, _PSEUDOCONSOLE = 0x20002, 0x20016


class _Startup(ctypes.Structure):
    """STARTUPINFOEXW."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("texts", wintypes.LPWSTR * 3),
        ("window", wintypes.DWORD * 7),
        ("flags", wintypes.DWORD),
        ("shown", wintypes.WORD * 2),
        ("reserved", wintypes.LPVOID),
        ("std_handles", wintypes.HANDLE * 3),
        ("attributes", wintypes.LPVOID),
    )


class _Process(ctypes.Structure):
    """PROCESS_INFORMATION."""

    _fields_ = (
        ("process", wintypes.HANDLE),
        ("thread", wintypes.HANDLE),
        ("pid", wintypes.DWORD),
        ("thread_id", wintypes.DWORD),
    )


class Suspended(NamedTuple):
    """A program that has yet to run its first instruction."""

    pid: int
    process: int
    thread: int


class Pseudoconsole:
    def __init__(self, keys: int, screen: int, cols: int, rows: int) -> None:
        """It makes its own copies of the two descriptors."""
        self._handle = wintypes.HANDLE()
        result = _library().CreatePseudoConsole(
            _size(cols, rows), _handle(keys), _handle(screen), 0, ctypes.byref(self._handle)
        )
        if result < 0:
            raise ctypes.WinError(result)

    def start(
        self, command_line: str, env: Mapping[str, str], cwd: str, stdio: tuple[int, ...] = ()
    ) -> Suspended:
        """`stdio` are descriptors that take the console's place as stdin and stdout."""
        if IS_WINE:
            stdio += _console_in_wine()[len(stdio) :]
        handles = (wintypes.HANDLE * len(stdio))(*map(_handle, stdio))
        for descriptor in stdio:
            os.set_inheritable(descriptor, True)
        wanted = [(_PSEUDOCONSOLE, self._handle), *[(_HANDLE_LIST, handles)] * bool(stdio)]
        size = ctypes.c_size_t()
        _KERNEL.InitializeProcThreadAttributeList(None, len(wanted), 0, ctypes.byref(size))
        attributes = ctypes.create_string_buffer(size.value)
        _check(
            _KERNEL.InitializeProcThreadAttributeList(
                attributes, len(wanted), 0, ctypes.byref(size)
            )
        )
        # Without the flag, it would print to our log. A handle that is left out is the console's.
        startup = _Startup(
            size=ctypes.sizeof(_Startup),
            flags=_USE_STD_HANDLES,
            std_handles=tuple(handles),
            attributes=ctypes.addressof(attributes),
        )
        started = _Process()
        try:
            for name, value in wanted:
                sizes = ctypes.c_size_t(name), ctypes.c_size_t(ctypes.sizeof(value))
                _check(
                    _KERNEL.UpdateProcThreadAttribute(
                        attributes, 0, sizes[0], value, sizes[1], None, None
                    )
                )
            _check(
                _KERNEL.CreateProcessW(
                    None,
                    ctypes.create_unicode_buffer(command_line),
                    None,
                    None,
                    bool(stdio),
                    _SUSPENDED | _UNICODE_ENVIRONMENT | _EXTENDED_STARTUP,
                    _environment(env),
                    cwd,
                    ctypes.byref(startup),
                    ctypes.byref(started),
                )
            )
        finally:
            _KERNEL.DeleteProcThreadAttributeList(attributes)
        return Suspended(started.pid, started.process, started.thread)

    def resize(self, cols: int, rows: int) -> None:
        _library().ResizePseudoConsole(self._handle, _size(cols, rows))

    def close(self) -> None:
        """Its programs are told to end. It may block until its last output has been read."""
        _library().ClosePseudoConsole(self._handle)


@functools.cache
def _library() -> ctypes.CDLL:
    """Not Windows' own, which redraws what is printed and lets a mark overtake earlier text."""
    if IS_WINE:  # It has no driver for Microsoft's.
        return _KERNEL
    package = importlib.util.find_spec("winpty")
    folder = Path(package.origin).parent if package and package.origin else None
    if not (folder and all((folder / name).exists() for name in ("conpty.dll", "OpenConsole.exe"))):
        raise OSError("pywinpty lacks its console. Run `pip install --upgrade pywinpty`")
    return ctypes.WinDLL(str(folder / "conpty.dll"))


@functools.cache
def _console_in_wine() -> tuple[int, ...]:
    """Wine gives a program no handles of its console. These stand for that of whoever uses them."""
    names = ("Input", "Output", "Output")
    return tuple(os.open(rf"\\?\GLOBALROOT\Device\ConDrv\{name}", os.O_RDWR) for name in names)


def _environment(env: Mapping[str, str]) -> bytes:
    entries = (f"{name}={env[name]}\0" for name in sorted(env, key=str.upper))
    return ("".join(entries) + "\0\0").encode("utf-16-le", "surrogatepass")


def _size(cols: int, rows: int) -> wintypes.DWORD:
    """A COORD."""
    return wintypes.DWORD(rows << 16 | cols)


def _handle(descriptor: int) -> wintypes.HANDLE:
    return wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))


def _check(has_worked: int) -> None:
    if not has_worked:
        raise ctypes.WinError(ctypes.get_last_error())
