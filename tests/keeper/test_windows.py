"""The parts of the Windows keeper and link that any system can run."""

import asyncio
import os
import selectors
import signal
import socket
import subprocess
import sys
import threading
from enum import IntEnum
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jupyter_pty.host.link.far.connection import Connection
from jupyter_pty.host.link.far.login_stream import LoginStream
from jupyter_pty.host.link.stream import KeeperStream, Pace
from jupyter_pty.host.link.windows import programs as windows_programs
from jupyter_pty.host.places import scripts
from jupyter_pty.keeper.windows.pumps import Pipes, Pumps
from jupyter_pty.keeper.windows.relay import PumpedRelay
from jupyter_pty.system import signals
from jupyter_pty.system.command_lines import join_for_windows, split_for_windows
from tests.support.sshd import PASSPHRASE


@pytest.mark.skipif(sys.platform != "linux", reason="it compares with this system's")
def test_signals_have_linux_s_numbers_except_on_a_mac_itself(monkeypatch):
    assert dict(signals.Signal.__members__) == dict(signal.Signals.__members__)
    monkeypatch.setattr(signals, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(signals, "signal", SimpleNamespace(Signals=IntEnum("Mac", {"SIGBUS": 10})))
    named = [signals.numbered(10, is_far=is_far).name for is_far in (False, True)]
    assert named == ["SIGBUS", "SIGUSR1"]


@given(st.lists(st.text('a \t"\\&%')))
def test_words_pass_through_a_command_line(words):
    argv = ["C:\\Program Files\\a.exe", *words]
    assert split_for_windows(subprocess.list2cmdline(argv)) == argv
    assert split_for_windows(join_for_windows(argv)) == argv


@pytest.mark.parametrize(
    ("shell", "line", "started"),
    [
        ("pwsh.exe", r'python -c "print(1)" C:\a\b', r'python -c "print(1)" C:\a\b'),
        ("pwsh.exe", "pip-compile a.in", "pip-compile a.in"),
        ("pwsh.exe", "Get-Date", 'pwsh.exe -c "Get-Date\nif'),
        ("pwsh.exe", 'python "$HOME"', 'pwsh.exe -c "python \\"$HOME\\"\nif'),
        ("CMD.EXE", 'a "b c" & d', 'CMD.EXE /s /c "a "b c" & d"'),
        ("bash.exe", "ls *.py", 'bash.exe -c "ls *.py"'),
    ],
)
def test_only_a_line_that_needs_the_shell_gets_it(shell, line, started):
    assert join_for_windows(windows_programs.program_words(line, shell)).startswith(started)


def test_neither_powershell_gets_the_other_s_modules():
    kept = [r"C:\Program Files\WindowsPowerShell\Modules", r"C:\SQL\Tools\PowerShell\Modules"]
    of_pwsh = [
        r"C:\Users\a\Documents\PowerShell\Modules",
        r"c:\program files\powershell\7-preview\Modules",
        r"c:\program files\windowsapps\microsoft.powershell_7.5.0.0_x64__8wekyb3d8bbwe\Modules",
    ]
    env = windows_programs.variables({"PSModulePath": ";".join(of_pwsh + kept)}, "")
    assert env["PSModulePath"] == ";".join(kept)


@pytest.mark.skipif(sys.platform != "linux", reason="a bridge runs only there")
async def test_a_login_asks_on_its_console_and_then_carries_a_connection(sshd):
    """Linux's ssh, like Windows', asks on its terminal whatever its stdin and stdout are."""
    master, console = os.openpty()
    (stdin, to_stdin), (from_stdout, stdout) = os.pipe(), os.pipe()
    stub = scripts.stub("hello", [sys.executable])
    argv = ["ssh", "-tt", *sshd.options(key="locked"), sshd.host, f"exec sh -c '{stub}'"]
    own_console = ["sh", "-c", f': <{os.ttyname(console)}; exec "$@"', "sh"]
    ssh = subprocess.Popen(
        own_console + argv, stdin=stdin, stdout=stdout, stderr=console, start_new_session=True
    )
    for descriptor in (console, stdin, stdout):
        os.close(descriptor)
    pipes = [Pipes(master, os.dup(master)), Pipes(to_stdin, from_stdout)]
    selector, (ours, theirs) = selectors.DefaultSelector(), socket.socketpair()
    relay = PumpedRelay(Pumps(socket.socketpair(), pipes, ssh.wait), None, selector)
    relay.connect(theirs, 0)

    def keep():
        while not relay.has_ended:
            for key, events in selector.select(0.01):
                key.data(events)
            relay.step()

    async def until(text):
        while text not in said:
            said.extend(await printed.get())

    keeper = threading.Thread(target=keep)
    keeper.start()
    stream = KeeperStream(0, dict(relay.delivered), Pace())
    said, printed = bytearray(), asyncio.Queue()
    try:
        await stream.go_on_from(ours, b"")
        stream.start(lambda data, _: printed.put_nowait(data))
        await until(b"passphrase")
        stream.write(PASSPHRASE.encode() + b"\r")
        await until(sys.executable.encode() + b"\a")
        connection = Connection()
        login = SimpleNamespace(stream=stream, close=stream.close, release=lambda: asyncio.sleep(0))
        LoginStream(login, connection).write(scripts.bridge("hello", sys.executable))
        await connection.ready()
        channel = connection.open(argv=["seq", "300000"])
        assert await channel.read_all() == (0, "".join(f"{n}\n" for n in range(1, 300001)))
        assert PASSPHRASE.encode() not in said
        assert relay.spool.start > 0
    finally:
        sshd.cut()
        await asyncio.to_thread(keeper.join)
    assert await connection.closed
    assert stream.exit.result() == 255
    relay.close()
    selector.close()
