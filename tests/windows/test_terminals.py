"""Consoles, job objects, and what stands in for signals and for the sight of a tty."""

import psutil
import pytest

from jupyter_pty import PtyError
from jupyter_pty.system.windows.wine import IS_WINE
from tests.support.hosts import eventually

SLOW = 240
SLEEPING = "import os, time; print('pid', os.getpid(), 'up', flush=True); time.sleep(999)"
# Its parent has ended and it has left the console, so only the job object knows it.
ORPHANING = """
import subprocess, sys
argv = [sys.executable, "-c", "import time; time.sleep(999)"]
print("pid", subprocess.Popen(argv, creationflags=subprocess.DETACHED_PROCESS).pid, "up")
"""


def started(client, command, **until):
    outcome = client.run_command(command, timeout=SLOW, **until)
    return psutil.Process(int(outcome.output.split()[1]))


def test_a_program_s_last_output_and_its_whole_exit_code(client, script):
    source = """
import os, sys
print(sys.argv[1:], os.environ["MIXED"], "SYSTEMROOT" in os.environ)
print(*(f"{n}\\u20ac\\u20ac\\u20ac" for n in range(3000)), sep="\\n", flush=True)
os._exit(0xC0000005 - 2**32)
"""
    program = script(source) + r' "a & b" C:\x\ "q\"uote"'
    client.create_terminal("t", program=program, env={"mixed": "1", "Mixed": "2"}, cols=200)
    ended = client.wait_for_output(terminal="t", until="exited", timeout=SLOW)
    assert ended.exit_code == 0xC0000005
    first, *lines = client.read_output("t", max_chars=10**5).text.splitlines()
    assert first == r"""['a & b', 'C:\\x\\', 'q"uote'] 2 True"""
    assert lines == [f"{n}€€€" for n in range(3000)]
    assert client.list_jobs("t")[-1].ended_by == "access violation"


def test_a_line_for_the_shell_keeps_its_exit_code(client, script):
    client.create_terminal("t", program=script("raise SystemExit(7)") + " > printed.txt")
    assert client.wait_for_output(terminal="t", until="exited", timeout=SLOW).exit_code == 7
    with pytest.raises(PtyError, match="does not exist"):
        client.create_terminal(program="nonesuch.exe 1")
    with pytest.raises(PtyError, match="bubblewrap needs Linux"):
        client.create_sandbox("box", "bubblewrap")


@pytest.mark.skipif(IS_WINE, reason="Wine has no PowerShell")
@pytest.mark.parametrize("setup", ["", " -NoExit -Command Remove-Module PSReadLine"])
def test_windows_powershell(client, script, setup):
    """The other tests get pwsh where there is one."""
    client.create_terminal("t", shell=f"powershell -NoLogo{setup}")
    for command, output, exit_code in [
        ("'é€'\n$PSVersionTable.PSVersion.Major", ["é€", "5"], 0),
        (script("print('no'); raise SystemExit(7)"), ["no"], 7),
        ("(Get-Command Get-FileHash).Name", ["Get-FileHash"], 0),
    ]:
        outcome = client.run_command(command, terminal="t", timeout=SLOW)
        assert (outcome.output.split(), outcome.exit_code) == (output, exit_code)


def test_a_signal_ends_the_command_and_a_kill_the_whole_tree(client, script):
    orphan = started(client, script(ORPHANING))
    job = started(client, script(SLEEPING), until="up")
    (row,) = eventually(lambda: [j for j in client.list_jobs() if j.memory and not j.background])
    assert row.memory > 2**20
    eventually(lambda: [j.pid for j in client.list_jobs() if j.background] == [orphan.pid])
    with pytest.raises(PtyError, match="nothing like SIGTSTP"):
        client.send_signal("TSTP")
    client.send_signal("TERM")
    assert client.wait_for_output(until="finished", timeout=SLOW).exit_code == 143
    eventually(lambda: not job.is_running())
    assert orphan.is_running()
    assert client.kill_terminal().state == "exited"
    eventually(lambda: not orphan.is_running())


def test_a_question_is_a_guess_and_a_password_is_not_recorded(client, script):
    source = """
import getpass
name = input("Your password hint: ")
print(name, len(getpass.getpass()))
"""
    client.run_command(script(source), until="hint", timeout=SLOW)
    asked = client.wait_for_output(until="waiting_input", timeout=SLOW)
    assert (asked.listening, asked.password) == (True, False)
    with pytest.raises(PtyError, match=r"busy|running|waits"):
        client.run_command("echo astray", timeout=0)
    client.send_input("Ada", timeout=0)
    client.wait_for_output("Password", timeout=SLOW)
    assert client.wait_for_output(until="waiting_input", timeout=SLOW).password
    client.send_input("open sesame", timeout=0)
    assert client.wait_for_output(until="finished", timeout=SLOW).exit_code == 0
    raw = client.read_output(raw=True).text
    assert "Ada 11" in client.read_output().text
    assert "sesame" not in raw and "astray" not in raw


def test_a_job_does_not_inherit_an_ignored_ctrl_c(client, script):
    source = """
import signal, time, win32api
try:
    win32api.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
    time.sleep(200)
except KeyboardInterrupt:
    print("interrupted")
"""
    client.create_terminal("t", program=script(source))
    assert "interrupted" in client.wait_for_output(terminal="t", timeout=SLOW).output


@pytest.mark.skipif(IS_WINE, reason="Wine's console takes neither: see tests/wine/faults.py")
def test_ctrl_c_and_a_new_size_reach_a_job(client, script):
    source = """
import os, time
print("up", flush=True)
while os.get_terminal_size() != (91, 17):
    time.sleep(0.05)
try:
    print("resized", flush=True)
    time.sleep(999)
except KeyboardInterrupt:
    print("interrupted")
"""
    client.run_command(script(source), until="up", timeout=SLOW)
    client.resize_terminal(cols=91, rows=17)
    client.wait_for_output("resized", timeout=SLOW)
    client.send_signal("INT")
    client.wait_for_output(until="finished", timeout=SLOW)
    assert "interrupted" in client.read_output().text
