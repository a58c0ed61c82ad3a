"""The health report."""

import asyncio
import os
import shutil
import sys
import time

from jupyter_pty import models
from jupyter_pty.host.terminal.index import Entry
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.steps import distinct
from jupyter_pty.version import __version__

if sys.platform == "win32":
    from jupyter_pty.system.windows.daemons import risk
else:
    from jupyter_pty.keeper.portable.scope import risk

_LOW_DISK = 100 * 2**20


class HealthCheck:
    def __init__(self, services: Services, terminals: Terminals, mishaps: list[str]) -> None:
        self._services, self._terminals, self._mishaps = services, terminals, mishaps
        self._started = time.monotonic()

    async def report(self) -> models.Health:
        keeper = self._services.keeper.pid
        risks = [await asyncio.to_thread(risk, keeper)] if keeper else []
        history, terminals = self._services.history, self._terminals.loaded
        listed = self._terminals.everything()
        unloaded_lines = sum(each.lines for each in listed if isinstance(each, Entry))
        return models.Health(
            version=__version__,
            host_pid=os.getpid(),
            keeper_pid=self._services.keeper.pid,
            engine=self._services.screens.engine.name,
            state_dir=str(self._services.folder.root),
            uptime=round(time.monotonic() - self._started, 3),
            counts=models.Counts(
                terminals=len(listed),
                running=sum(each.live is not None for each in terminals),
                busy=sum(each.commands.current is not None for each in terminals),
                commands=await history.count_commands(),
                lines=unloaded_lines + sum(each.recorder.lines().total for each in terminals),
            ),
            history_bytes=history.size(),
            problems=[*history.problems, *self._problems(), *filter(None, risks)],
            steps=distinct(step for each in terminals for step in each.steps),
        )

    def _far_problems(self) -> list[str]:
        """One for each sandbox, whose terminals share a connection."""
        problems: dict[str | None, str] = {}
        for terminal in self._terminals.loaded:
            live, sandbox = terminal.live, terminal.record.sandbox
            if live and live.child.reach.cut_at and terminal.condition:
                problems[sandbox] = terminal.condition
            elif live and live.risk:
                problems.setdefault(sandbox, f"In the sandbox {sandbox!r}: {live.risk}")
        return list(problems.values())

    def _problems(self) -> list[str]:
        problems, root = list(self._mishaps), self._services.folder.root
        limited = {each.record.shortfall: each for each in self._terminals.loaded if each.live}
        problems += [f"{each.name}: {text}" for text, each in limited.items() if text]
        problems += self._far_problems()
        if reason := self._services.screens.engine.problem:
            problems.append(
                f"The slower pyte engine draws the screens: {reason}. Install pyghostty, "
                "or set JUPYTER_PTY_ENGINE=pyte; then run `jupyter pty host restart`."
            )
        if not os.path.exists(sys.executable):
            problems.append(
                f"The environment that started the host is gone ({sys.executable}), so it cannot "
                "come back after a crash. Run `jupyter pty host restart` from another."
            )
        if self._services.keeper.pid is None:
            problems.append(
                "The keeper died, and its terminals are lost. Restarting one gives it a new "
                "shell in its last folder."
            )
        if root.exists() and (free := shutil.disk_usage(root).free) < _LOW_DISK:
            problems.append(
                f"Only {free // 2**20} MiB are free at {root}. Make room, for example "
                "by deleting terminals."
            )
        return problems
