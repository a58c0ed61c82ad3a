"""Listening is not asking, and what does ask is seen, answered and shown whole."""

import subprocess
import tempfile

import pytest

from tests.support import needs
from tests.support.listeners import BUILDS, MENU, full_screen_build, python
from tests.support.shells import MAIN_SHELLS, in_shells


@pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
def test_a_build_that_takes_keys_is_not_asking(shell, build):
    if build.startswith(("node", "bash4.4")):
        needs.program(build.split()[0])
    assert shell.result(build) == ("building ... trained\n", 3)


@in_shells(*MAIN_SHELLS)
def test_ssh_and_a_build_run_to_their_end(shell, sshd):
    assert shell.result(sshd.command("sleep 0.7; echo trained; exit 3")) == ("trained\n", 3)
    assert shell.result(BUILDS["a loop that polls"]) == ("building ... trained\n", 3)


@pytest.mark.linux
def test_a_question_behind_ssh_can_still_be_answered(shell, sshd):
    shell.run(sshd.command("printf 'Name? '; read n; echo hi $n"), timeout=0)
    shell.wait("Name?")
    while not (outcome := shell.wait(timeout=0.2)).listening:
        assert outcome.state == "running"
    assert (outcome.state, outcome.output) == ("running", "Name? ")
    assert shell.send("Ann", timeout=60).output == "Name? Ann\nhi Ann\n"


SURE = {
    "a key": "read -n1 -p 'Go on? '",
    "a question beside workers": python(
        "import subprocess as s", "child = s.Popen(['cat'], stdin=s.PIPE)", "input('Go on? ')"
    ),
    "an event loop": python(
        "import asyncio",
        "loop = asyncio.new_event_loop()",
        "loop.add_reader(0, loop.stop); print('Go on? ', end='', flush=True); loop.run_forever()",
    ),
    "a line editor with a timer": python(
        "import select, tty",
        r"tty.setcbreak(0); print('\033[?2004hGo on? ', end='', flush=True)",
        "while not select.select([0], [], [], 0.5)[0]: pass",
    ),
    "a splice, as by a recent cat": python(
        "import os", "print('Go on? ', end='', flush=True); os.splice(0, os.pipe()[1], 100)"
    ),
    "a question through tee": python("input('Go on? ')") + " | tee log",
}
GUESSED = {
    "a time limit": python(
        "import select", "print('Go on? ', end='', flush=True); select.select([0], [], [], 99)"
    ),
    "another thread": python(
        "import threading", "threading.Thread(target=input, args=['Go on? ']).start()"
    ),
}


@pytest.mark.linux
@pytest.mark.parametrize("name", SURE | GUESSED)
def test_a_question_says_whether_it_is_sure(shell, name):
    outcome = shell.run((SURE | GUESSED)[name], timeout=60)
    assert (outcome.state, outcome.output) == ("waiting_input", "Go on? ")
    assert outcome.listening == (name in GUESSED)


def test_a_full_screen_program_with_a_timer_is_only_a_guess(shell):
    outcome = shell.run(full_screen_build(3))
    assert (outcome.state, outcome.listening) in [("waiting_input", True), ("finished", False)]


@pytest.fixture
def gnupg(monkeypatch):
    """A home for gpg, with a path that is short enough for its agent's socket."""
    needs.program("gpg")
    with tempfile.TemporaryDirectory(prefix="gpg") as folder:
        with open(f"{folder}/gpg-agent.conf", "w") as settings:
            print("pinentry-program", needs.program("pinentry-curses"), file=settings)
            print("s2k-count 65536", file=settings)
        yield folder
        subprocess.run(["gpgconf", "--homedir", folder, "--kill", "gpg-agent"], check=True)


@pytest.mark.linux
@in_shells(*MAIN_SHELLS)
def test_pinentry_asks_for_a_password(gnupg, shell, tmp_path):
    (tmp_path / "f").write_text("plain")
    tty = shell.pick("$(tty)", fish="(tty)")
    asked = shell.run(f"GNUPGHOME={gnupg} GPG_TTY={tty} gpg -c f", timeout=60)
    assert (asked.state, asked.password, asked.listening) == ("waiting_input", True, False)
    shell.wait(until="quiet", quiet_for=0.1)
    outcome = shell.send("tr0ub4dor & 3", timeout=60)
    while outcome.state != "finished":
        assert outcome.password
        outcome = shell.send("tr0ub4dor & 3", timeout=60)
    assert (outcome.exit_code, "tr0ub4dor" in shell.transcript()) == (0, False)
    gpg = ["gpg", "--homedir", gnupg, "--batch", "--passphrase", "tr0ub4dor & 3", "-d", "f.gpg"]
    assert subprocess.run(gpg, capture_output=True).stdout == b"plain"


@in_shells(*MAIN_SHELLS)
def test_an_inline_menu_is_shown_whole_after_each_key(shell):
    shell.run("echo earlier")
    assert shell.run(MENU).output == "? Framework\n> Vanilla\n  Vue\n  React\n"
    moved = shell.send(keys=["Down"], timeout=60)
    assert (moved.state, moved.output) == (
        "waiting_input",
        "? Framework\n  Vanilla\n> Vue\n  React\n",
    )
    following = shell.send(keys=["Enter"], timeout=60)
    assert following.output == "Framework: Vue\n? Variant\n> TypeScript\n  JavaScript\n"
    shell.send(keys=["Down"], timeout=0)
    assert shell.wait("> JavaScript").reason == "matched"
    done = shell.send(keys=["Enter"], timeout=60)
    assert (done.exit_code, done.output) == (0, "Framework: Vue\nVariant: JavaScript\n")


@in_shells(*MAIN_SHELLS)
def test_input_waits_for_the_answer_of_a_repl(shell):
    shell.run("python -q")
    outcome = shell.send("import time; print(end='..', flush=True); time.sleep(1); 6*7", timeout=60)
    assert (outcome.state, outcome.output.splitlines()[-2]) == ("waiting_input", "..42")


@in_shells(*MAIN_SHELLS)
def test_a_signal_passes_through_an_interactive_ssh(shell, sshd, client):
    assert shell.run(sshd.command(), timeout=60).state == "waiting_input"
    shell.send("sh -c 'echo up$((6*7)); exec sleep 100'", timeout=0)
    shell.wait("up42")
    assert client.send_signal(terminal=shell.name).relay is None
    shell.wait(until="waiting_input")
    outcome = shell.send("code=$?; sleep 0.7; echo $code $WHERE", timeout=60)
    assert "\n130 far\n" in outcome.output
    assert client.send_signal("KILL", shell.name).relay == "ssh"


@pytest.mark.linux
def test_a_signal_reaches_a_program_that_only_took_the_keys(shell, client):
    shell.run(
        python(
            "import asyncio, os, tty",
            "loop = asyncio.new_event_loop(); tty.setraw(0)",
            "while True: os.read(0, 1)",
        )
    )
    client.send_signal(terminal=shell.name)
    assert shell.wait(until="finished", timeout=60).exit_code == 130


@in_shells(*MAIN_SHELLS)
def test_nuls_and_redrawn_wide_lines(shell):
    assert shell.result(r"printf 'a\0b\0'") == ("a␀b␀", 0)
    keras = python(
        "for epoch in 1, 2:",
        "    for step in range(100):",
        r"        print(end='\b' * 200 + '\r' + f'{epoch} {step} '.ljust(200, '='), flush=True)",
        "    print()",
    )
    assert shell.result(keras) == (f"{'1 99 ':=<200}\n{'2 99 ':=<200}\n", 0)
