"""What must hold of questions, and of work that only listens, wherever a shell runs."""

import subprocess
import sys

from tests.support import needs
from tests.support.listeners import BUILDS, MENU


def check_questions(shell, scratch):
    asked = shell.run("read -p 'Name? ' n; echo \"hi $n\"", timeout=60)
    assert (asked.state, asked.output, asked.listening) == ("waiting_input", "Name? ", False)
    assert shell.send("Ann", timeout=60).output == "Name? Ann\nhi Ann\n"
    assert shell.run("read -rsp 'Password: ' p; echo ${#p}", timeout=60).password
    assert shell.send("tr0ub4dor", timeout=60).output.endswith("9\n")
    assert shell.result("printf 'working ... '; sleep 0.7; echo done") == ("working ... done\n", 0)
    assert shell.result(BUILDS["read -t"]) == ("building ... trained\n", 3)

    assert not shell.run("/usr/bin/python3 -q", timeout=60).at_shell_prompt
    shell.send("import time; print('up', 6*7); time.sleep(99)", timeout=0)
    shell.wait("up 42")
    assert "KeyboardInterrupt" in shell.send(keys=["C-c"], timeout=60).output
    answer = shell.send("time.sleep(0.7); 6*7", timeout=60)
    assert (answer.state, "\n42\n" in answer.output) == ("waiting_input", True)
    assert shell.send(keys=["C-d"], timeout=60).exit_code == 0

    shell.run(MENU.replace(sys.executable, "/usr/bin/python3"), timeout=60)
    assert (
        shell.send(keys=["Down"], timeout=60).output == "? Framework\n  Vanilla\n> Vue\n  React\n"
    )
    assert "? Variant\n> TypeScript\n" in shell.send(keys=["Enter"], timeout=60).output
    assert shell.send(keys=["Enter"], timeout=60).exit_code == 0

    needs.program("gpg")
    setup = f"cd {scratch}; mkdir -m 700 g; export GNUPGHOME=$PWD/g GPG_TTY=$(tty); echo plain > f"
    shell.run(
        f"{setup}; echo pinentry-program {needs.program('pinentry-curses')} > g/gpg-agent.conf"
    )
    try:
        asked = shell.run("gpg -c --passphrase-repeat 0 --s2k-count 65536 f", timeout=60)
        assert (asked.state, asked.password) == ("waiting_input", True)
        shell.wait(until="quiet", quiet_for=0.1)
        assert shell.send("tr0ub4dor & 3", timeout=60).exit_code == 0
    finally:
        subprocess.run(["gpgconf", "--homedir", f"{scratch}/g", "--kill", "gpg-agent"], check=True)
    assert "tr0ub4dor" not in shell.transcript()
