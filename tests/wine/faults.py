"""Where Wine 8 itself fails, shown with none of our code.

`tests/wine/python tests/wine/faults.py 2>&1 | cat` says what should happen, and what did.
"""

import ctypes
import msvcrt
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
import time

import win32api
import win32security as security
import winpty


def wmi():
    """`platform` can ask WMI, as it does when jupyter_server is imported."""
    folder = os.path.join(sys.base_prefix, "set-aside")
    source = f"import sys; sys.path.append({folder!r}); import platform; platform.platform()"
    process = subprocess.Popen([sys.executable, "-c", source])
    try:
        return f"exit {process.wait(30):#x}"
    finally:
        process.kill()


def access_list():
    """A folder that is opened to one account has one entry in its access list."""
    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
    access, what = security.ACL(), security.DACL_SECURITY_INFORMATION
    access.AddAccessAllowedAce(2, 0x1F01FF, security.GetTokenInformation(token, 1)[0])
    with tempfile.TemporaryDirectory() as folder:
        protected = what | security.PROTECTED_DACL_SECURITY_INFORMATION
        security.SetNamedSecurityInfo(folder, 1, protected, None, None, access, None)
        kept = security.GetFileSecurity(folder, what).GetSecurityDescriptorDacl()
        return f"{kept.GetAceCount()} entries"


def shipped_console():
    """pywinpty can make a pseudoconsole."""
    return winpty.PTY(80, 24, backend=winpty.Backend.ConPTY)


def _on_a_pseudoconsole(source, act):
    """What a program writes to the file `out`, if `act` is done once it has begun."""
    kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
    (keys, typing), (screen, printing) = os.pipe(), os.pipe()
    console, ends = handle(), [handle(msvcrt.get_osfhandle(each)) for each in (keys, printing)]
    kernel.CreatePseudoConsole(24 << 16 | 80, *ends, 0, ctypes.byref(console))
    reading = iter(lambda: os.read(screen, 4096), b"")
    threading.Thread(target=list, args=[reading], daemon=True).start()
    attributes, size = ctypes.create_string_buffer(256), ctypes.c_size_t(256)
    kernel.InitializeProcThreadAttributeList(attributes, 1, 0, ctypes.byref(size))
    kernel.UpdateProcThreadAttribute(attributes, 0, handle(0x20016), console, handle(8), None, None)
    startup = (ctypes.c_size_t * 14)(112, *[0] * 12, ctypes.addressof(attributes))
    out, started = os.path.join(tempfile.mkdtemp(), "out"), (handle * 3)()
    program = f"import os, time\nout = open({out!r}, 'w', 1)\n{source}"
    line = ctypes.create_unicode_buffer(subprocess.list2cmdline([sys.executable, "-c", program]))
    kernel.CreateProcessW(None, line, None, None, 0, 0x80000, None, None, startup, started)
    while not (os.path.exists(out) and os.path.getsize(out)):
        assert kernel.WaitForSingleObject(handle(started[0]), 0), "the program has ended"
        time.sleep(0.1)
    acted = act(kernel, console, typing)
    kernel.WaitForSingleObject(handle(started[0]), 60_000)
    with open(out) as file:
        return f"{acted}, and the program wrote {file.read().split()}"


def resize():
    """After a resize to 100 columns, a program sees 100."""
    return _on_a_pseudoconsole(
        "import win32console as c, win32file as f\n"
        "screen = c.PyConsoleScreenBufferType(f.CreateFile('CONOUT$', -2**30, 3, None, 3, 0, 0))\n"
        "for _ in 1, 2:\n"
        "    print(screen.GetConsoleScreenBufferInfo()['Size'].X, file=out); time.sleep(3)",
        lambda kernel, console, _: (
            f"result {kernel.ResizePseudoConsole(console, 24 << 16 | 100) % 2**32:#x}"
        ),
    )


def ctrl_c():
    """The byte 3 interrupts a program, which goes on."""
    return _on_a_pseudoconsole(
        "try: print('began', file=out); time.sleep(20); print('undisturbed', file=out)\n"
        "except KeyboardInterrupt: print('interrupted', file=out)\n"
        "time.sleep(2); print('lives', file=out)",
        lambda _, __, typing: f"{os.write(typing, bytes([3]))} byte typed",
    )


def killed_peer():
    """A connection ends when the process at its other end is killed, even in `select`."""
    source = (
        "import select, socket, sys\n"
        "far = socket.create_connection(('127.0.0.1', int(sys.argv[1])))\n"
        "while True: select.select([far], [], [], 0)"
    )
    left_open = 0
    with socket.create_server(("127.0.0.1", 0)) as server:
        for _ in range(10):
            process = subprocess.Popen([sys.executable, "-c", source, str(server.getsockname()[1])])
            with server.accept()[0] as near:
                time.sleep(0.05)
                process.kill()
                left_open += not select.select([near], [], [], 2)[0]
    return f"{left_open} of 10 stayed open"


for trial in (wmi, access_list, shipped_console, resize, ctrl_c, killed_peer):
    try:
        found = trial()
    except BaseException as error:
        found = f"{type(error).__name__}: {error}"
    print(f"{trial.__doc__}\n    Here: {found}", flush=True)
os._exit(0)
