"""tmux through an agent's shell tool, with the commands of its manual chained into one call.

Where only a pause can tell when to look, the pause is taken to be always just long enough.
"""

import re
import shlex
import subprocess
import time
from pathlib import Path

from benchmarks.agents.driver import Driver, Key, Result, Typing
from benchmarks.figures import check
from benchmarks.rigs import COLS, ROWS

_PATIENCE = 60
_EXIT = r"exit=(\d+)"


class Tmux(Driver):
    def __init__(self, env: dict[str, str], project: Path, name: str) -> None:
        super().__init__()
        self._env, self._project = env, project
        self._own, self._beside = name, f"{name}2"
        self._started: set[str] = set()

    def run(self, command: str, cwd: str | None = None) -> Result:
        command = f"(cd {cwd} && {command})" if cwd else command
        typed = f"clear -x; {command}; echo exit=$?; tmux wait -S {self._own}"
        screen = self._call(self._own, f"{self._line(self._own, typed)}; tmux wait {self._own}")
        return _result(screen)

    def run_for(self, command: str, seconds: int) -> str:
        return self._call(self._own, f"{self._opening(self._own, command)}; sleep {seconds}")

    def interrupt(self) -> Result:
        return self._stop(self._own)

    def search(self, text: str) -> str:
        return self._call(self._own, "", f" -JS - | grep -n {shlex.quote(text)}")

    def open(self, command: str, awaited: str) -> str:
        return self._call(self._own, self._opening(self._own, command), awaited=awaited)

    def type(self, *typing: Typing, awaited: str | None) -> Result:
        keys = shlex.join(each.name if isinstance(each, Key) else each for each in typing)
        screen = self._call(self._own, f"tmux send -t {self._own} {keys}", awaited=awaited or _EXIT)
        return _result(screen)

    def start_beside(self, command: str, ready: str) -> str:
        return self._call(self._beside, self._opening(self._beside, command), awaited=ready)

    def wait_beside(self, awaited: str) -> str:
        return self._call(self._beside, "", awaited=f"(?s){awaited}.*{awaited}")

    def stop_beside(self) -> Result:
        return self._stop(self._beside)

    def _stop(self, session: str) -> Result:
        """A job that dies of Ctrl-C takes the rest of its line with it, so no status is shown."""
        return _result(self._call(session, f"tmux send -t {session} C-c", awaited=r"\$\Z"))

    def _opening(self, session: str, command: str) -> str:
        return self._line(session, f"clear -x; {command}; echo exit=$?")

    def _line(self, session: str, typed: str) -> str:
        sending = f"tmux send -t {session} {shlex.quote(typed)} Enter"
        if session in self._started:
            return sending
        self._started.add(session)
        return f"tmux new -ds {session} -x {COLS} -y {ROWS}; {sending}"

    def _call(self, session: str, acting: str, options: str = "", awaited: str = "") -> str:
        looking = f"tmux capturep -pt {session}{options}"
        before = self._shell(looking) if acting and session in self._started else None
        self._shell(acting)
        deadline = time.monotonic() + _PATIENCE
        screen = self._shell(looking)
        while awaited and (screen == before or not re.search(awaited, screen)):
            check(time.monotonic() < deadline, f"tmux did not show {awaited}: {screen}")
            time.sleep(0.2)
            screen = self._shell(looking)
        steps = [acting, "sleep 1" * bool(awaited), looking]
        self.note("bash", {"command": "; ".join(filter(None, steps))}, screen)
        return screen

    def _shell(self, command: str) -> str:
        done = subprocess.run(
            ["bash", "-c", command],
            env=self._env,
            cwd=self._project,
            capture_output=True,
            text=True,
            timeout=_PATIENCE,
        )
        return done.stdout.rstrip()


def _result(screen: str) -> Result:
    codes = re.findall(_EXIT, screen)
    return Result(screen, int(codes[-1]) if codes else None)
