"""The program that starts a daemon. Its arguments are creation flags, a pid or 0, and Python's.

It ends at once, so whatever ends our starter's tree of processes does not find the daemon. It also
leaves out a virtual environment's launcher, as multiprocessing does: that would stay as long as the
daemon, and hold its stdin and stdout.

A process is born into its parent's job objects, and a creator may name another as that parent.
So with a pid, this program first runs itself again as that one's child.
"""

import _winapi
import contextlib
import msvcrt
import os
import subprocess
import sys

assert sys.platform == "win32"

_PYTHON = vars(sys)["_base_executable"]
_HANDLES = "JUPYTER_PTY_HANDLES"
_PROCESS_CREATE_PROCESS, _EXTENDED_STARTUPINFO_PRESENT = 0x80, 0x80000
_PROC_THREAD_ATTRIBUTE_PARENT_PROCESS = 0x20000


def main(flags: str, parent: str, *arguments: str) -> None:
    os.environ["__PYVENV_LAUNCHER__"] = sys.executable
    streams: list[int | None] = [None, 1, None]
    if _HANDLES in os.environ:
        streams = [*_take(*map(int, os.environ.pop(_HANDLES).split()))]
    elif int(parent):
        with contextlib.suppress(OSError, ImportError):
            # It would inherit the handles of that parent, so it fetches ours.
            os.environ[_HANDLES] = " ".join(
                map(str, [os.getpid(), *map(msvcrt.get_osfhandle, (0, 1, 2))])
            )
            if _run_as_child_of(int(parent), [_PYTHON, *sys.orig_argv[1:]]) == 0:
                return
        os.environ.pop(_HANDLES, None)

    def start(flags: int) -> None:
        argv, (stdin, stdout, stderr) = [_PYTHON, "-X", "utf8", *arguments], streams
        subprocess.Popen(argv, creationflags=flags, stdin=stdin, stdout=stdout, stderr=stderr)

    try:
        start(int(flags) | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:
        start(int(flags))


def _take(pid: int, *handles: int) -> list[int]:
    theirs = _winapi.OpenProcess(_winapi.PROCESS_DUP_HANDLE, False, pid)
    ours, same = _winapi.GetCurrentProcess(), _winapi.DUPLICATE_SAME_ACCESS
    copies = (_winapi.DuplicateHandle(theirs, each, ours, 0, False, same) for each in handles)
    return [msvcrt.open_osfhandle(each, os.O_NOINHERIT) for each in copies]


def _run_as_child_of(pid: int, argv: list[str]) -> int:
    """Its exit code. Neither subprocess nor pywin32 can name a parent."""
    import ctypes
    from ctypes import byref, c_size_t, c_ulong, c_void_p

    class StartupInfoEx(ctypes.Structure):
        _fields_ = (
            ("size", c_ulong),
            ("names", c_void_p * 3),
            ("window", c_ulong * 9),
            ("handles", c_void_p * 4),
            ("attributes", c_void_p),
        )

    kernel, size, made = ctypes.windll.kernel32, c_size_t(), (c_size_t * 4)()
    parent = c_void_p(_winapi.OpenProcess(_PROCESS_CREATE_PROCESS, False, pid))
    kernel.InitializeProcThreadAttributeList(None, 1, 0, byref(size))
    attributes = ctypes.create_string_buffer(size.value)
    info = StartupInfoEx(ctypes.sizeof(StartupInfoEx), attributes=ctypes.addressof(attributes))
    which, length = c_size_t(_PROC_THREAD_ATTRIBUTE_PARENT_PROCESS), c_size_t(ctypes.sizeof(parent))
    line = ctypes.create_unicode_buffer(subprocess.list2cmdline(argv))
    flags = _EXTENDED_STARTUPINFO_PRESENT | subprocess.DETACHED_PROCESS
    if not (
        kernel.InitializeProcThreadAttributeList(attributes, 1, 0, byref(size))
        and kernel.UpdateProcThreadAttribute(
            attributes, 0, which, byref(parent), length, None, None
        )
        and kernel.CreateProcessW(None, line, None, None, 0, flags, None, None, byref(info), made)
    ):
        raise ctypes.WinError()
    _winapi.WaitForSingleObject(made[0], _winapi.INFINITE)
    return _winapi.GetExitCodeProcess(made[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
