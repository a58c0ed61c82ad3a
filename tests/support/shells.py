"""A terminal to test with, and the shells to test it in."""

import os

import pytest

from tests.support import needs
from tests.support.hosts import eventually

MAIN_SHELLS = ["bash", "zsh", "fish"]
ALL_SHELLS = [*MAIN_SHELLS, "bash4.4", "fish4", "dash"]
RC_FILES = {
    "bash": ".bashrc",
    "zsh": ".zshrc",
    "fish": ".config/fish/config.fish",
    "dash": ".shrc",
}
PROMPTS_HELPER = "(sleep 999 &); sleep 0.1"
"""A line of an rc file that leaves an orphan in each shell's session, as Powerlevel10k does."""


def add_to_rc(shell, home, text):
    with open(home / RC_FILES[shell.kind], "a") as rc:
        rc.write(text + "\n")
    if shell.kind == "dash":
        shell.start(env={"ENV": str(home / RC_FILES["dash"])})


def in_shells(*names):
    return pytest.mark.parametrize("shell", names, indirect=True)


class Shell:
    """A terminal, which starts at its first use so that a test can write rc files before that."""

    def __init__(self, client, program):
        self.client, self.program = client, needs.program(program)
        self.kind = program.rstrip("0123456789.")
        self._name = None

    @property
    def name(self):
        return self._name or self.start()

    def start(self, **options):
        self._name = self.client.create_terminal(shell=self.program, **options).name
        return self._name

    def pick(self, posix, **others):
        """The same command in this shell's syntax."""
        return others.get(self.kind, posix)

    def run(self, command, **options):
        return self.client.run_command(command, self.name, **options)

    def result(self, command):
        outcome = self.run(command)
        assert outcome.state == "finished"
        return outcome.output, outcome.exit_code

    def send(self, text=None, **options):
        return self.client.send_input(text, self.name, **options)

    def wait(self, pattern=None, **options):
        return self.client.wait_for_output(pattern, self.name, **options)

    def type(self, line):
        """Type a command at the prompt, and give its outcome."""
        before = self.status().command_id
        self.send(line, timeout=0)
        eventually(lambda: self.status().command_id != before)
        return self.wait(command_id=self.status().command_id)

    def status(self):
        return self.client.terminal_status(self.name)

    def transcript(self):
        return self.client.read_output(self.name, since=0, max_chars=10**7).text


class Gate:
    """Holds a command up until the test lets it go, in place of a sleep."""

    def __init__(self, folder):
        self.path = folder / f"gate-{os.urandom(3).hex()}"
        os.mkfifo(self.path)
        self.command = f"cat {self.path}"

    def open(self):
        with open(self.path, "w"):
            pass
