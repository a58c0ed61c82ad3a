"""A job that numbers its lines, so that a missing one shows."""

import re

from tests.support.hosts import eventually

PROGRAM = """
import itertools, os, time
for n in itertools.count():
    print(f"LINE", flush=True)
    time.sleep(0.002)
    if os.path.exists("stop"):
        raise SystemExit(7)
"""


def write_counter(folder, line="<{n}>"):
    (folder / "count.py").write_text(PROGRAM.replace("LINE", line))


def numbers(text):
    return [int(number) for number in re.findall(r"^<(\d+)>$", text, re.MULTILINE)]


class Counter:
    command = "python -S count.py"

    def __init__(self, client, folder, terminal="counter"):
        self.client, self.folder, self.terminal = client, folder, terminal
        write_counter(folder)

    def start(self):
        self.client.run_command(self.command, self.terminal, timeout=0)
        self.goes_on()
        return self

    def kept(self):
        return numbers(self.client.read_output(self.terminal, since=0, max_chars=10**7).text)

    def goes_on(self, lines=10):
        """Not a wait for one number, which may be among those that a crash took."""
        seen = self._latest()
        eventually(lambda: self._latest() >= seen + lines)

    def stop(self):
        (self.folder / "stop").touch()

    def check(self):
        """It is still counting, ends as it should, and no line is missing."""
        self.goes_on()
        self.stop()
        outcome = self.client.wait_for_output(
            terminal=self.terminal, until="finished", max_chars=10**7
        )
        counted = [f"<{n}>" for n in range(outcome.output.count("\n"))]
        assert (outcome.exit_code, outcome.output.split()) == (7, counted)
        assert len(counted) > 10

    def _latest(self):
        return max(numbers(self.client.read_output(self.terminal, tail=3).text), default=0)
