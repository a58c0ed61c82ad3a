"""What can be seen of, and done to, the processes on one terminal's tty.

The host has a probe for each terminal of its own machine, and a far keeper for each of its.
Arguments and results cross a connection as JSON.
"""

import contextlib
import hashlib
import os
import signal
import sys
from typing import Dict, Iterator, List, Optional, Tuple, Union

assert sys.platform != "win32"

from jupyter_pty.keeper.portable import listeners
from jupyter_pty.keeper.portable.listeners import Job
from jupyter_pty.keeper.portable.processes import Processes, read_proc
from jupyter_pty.keeper.portable.sights import Listener, Modes, ShellProcess
from jupyter_pty.keeper.portable.syscalls import ReadProc
from jupyter_pty.keeper.portable.tty import Tty
from jupyter_pty.keeper.portable.usage import Group, Meter


class Probe:
    def __init__(
        self,
        pid: int,
        tty: Tty,
        processes: Processes,
        shell_depth: Optional[int] = 0,
        read: ReadProc = read_proc,
    ) -> None:
        """`shell_depth` processes stand above the shell. With None, it is behind a relay."""
        self.pid, self.tty, self._processes = pid, tty, processes
        self._shell_depth, self._read = shell_depth, read
        self._has_seen_pinentry = False
        self._meter = Meter(processes)
        self._meter.kills.note([pid])

    @property
    def modes(self) -> Modes:
        return self.tty.modes()

    @property
    def foreground(self) -> Optional[int]:
        return self.tty.foreground()

    @property
    def shell_pid(self) -> Optional[int]:
        depth = self._shell_depth
        if not depth:
            return None if depth is None else self.pid
        return next(iter(self._processes.descendants(self.pid)[depth - 1 :]), None)

    @property
    def has_jobs(self) -> bool:
        shell = self.shell_pid
        return shell is not None and self.has_children(shell)

    def has_children(self, pid: int) -> bool:
        return bool(self._processes.descendants(pid))

    @property
    def hides_input(self) -> bool:
        """Whether a password prompt has the tty."""
        modes, device = self.modes, self.tty.device
        if self._has_seen_pinentry and device and not (modes.password or modes.echo):
            self._has_seen_pinentry = listeners.has_pinentry(device)
            return self._has_seen_pinentry
        return modes.password

    @property
    def shell_process(self) -> Optional[ShellProcess]:
        shell = self.shell_pid
        if shell is None:
            return None
        argv, variables = self._processes.argv(shell), self._processes.variables(shell)
        traits = ascii((argv, variables)).encode() + self._processes.exec_mark(shell)
        fingerprint = hashlib.sha256(traits).hexdigest()[:16]
        # Linux shows no variables for a moment after an exec, and macOS none of its own shells.
        nonce = None if variables == {} else (variables or {}).get("JUPYTER_PTY_NONCE", "")
        return ShellProcess(fingerprint, argv, nonce)

    @property
    def folder(self) -> Optional[str]:
        shell = self.shell_pid
        return None if shell is None else self._processes.folder(shell)

    @property
    def first_variables(self) -> Dict[str, str]:
        return self._processes.variables(self.pid) or {}

    @property
    def job_variables(self) -> Optional[Dict[str, str]]:
        job = None if self._shell_depth is None else self.foreground
        return None if job is None else self._processes.variables(job)

    @property
    def newest_program(self) -> Optional[str]:
        """The name of what the shell has started last."""
        shell = self.shell_pid
        children = self._processes.descendants(shell) if shell else []
        return self._name_of(children[-1]) if children else None

    def resize(self, cols: int, rows: int) -> None:
        self.tty.resize(cols, rows)

    def usage(self, is_shell: bool) -> Optional[Tuple[float, List[Group]]]:
        """Of all that `end` would end, less the sandbox round it. See `Meter.read`."""
        shell, processes = self.shell_pid, self._processes
        if shell is None:
            return None
        around = processes.descendants(self.pid)[: self._shell_depth] if self._shell_depth else []
        pids = [pid for pid in processes.jobs(self.pid) if pid not in around]
        return self._meter.read(pids if is_shell else [shell, *pids], shell, self.foreground)

    def is_at_rest(self) -> bool:
        return self._meter.is_unchanged()

    def was_killed_for_memory(self) -> bool:
        """To be asked once, when a job has ended by SIGKILL."""
        return self._meter.kills.explain_one()

    def program(self, pid: int) -> Tuple[List[str], bool]:
        """Its arguments, which are none once it has ended, and whether it is this user's."""
        processes, status = self._processes, self._processes.status(pid)
        argv, variables = processes.argv(pid), processes.variables(pid)
        parent = status and (processes.argv(status.parent), processes.variables(status.parent))
        is_fork = variables is not None and parent == (argv, variables)
        return ["subshell"] if is_fork else argv, variables is not None

    def relay(self) -> Optional[str]:
        """The program, such as ssh, that takes Ctrl-C as a key in order to pass it on."""
        group = self.foreground
        if group is None or self.modes.signals:
            return None
        members = listeners.members(self._processes, self.pid, group)
        relay = next(filter(listeners.could_relay, reversed(members)), None)
        return None if relay is None else self._name_of(relay) or ""

    def signal(self, name: str, is_shell: bool = False) -> bool:
        """Signal the foreground job. False if it is another user's."""
        group = self.foreground or self.pid
        programs = self._programs_in(group) if is_shell and name != "SIGINT" else []
        try:
            for pid in programs:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.Signals[name])
            if not programs:
                os.killpg(group, signal.Signals[name])
        except ProcessLookupError:
            pass
        except PermissionError:  # macOS also says so of a job that has only just ended.
            return not listeners.members(self._processes, self.pid, group)
        return True

    def end(self, name: str) -> Iterator[bool]:
        return self._processes.end_all(self.pid, signal.Signals[name])

    def listener(self, group: int) -> Union[Listener, str, None]:
        """Who of a job listens to the tty. "hidden" if that cannot be seen, or "pinentry"."""
        modes, device = self.modes, self.tty.device
        if device is None:
            return "hidden" if modes.password else self._unseen(group, modes)
        try:
            job = Job(self.pid, group, device, modes, self._read)
            if job.works:
                return None
            listener = job.listener()
        except OSError:
            return None
        if listener is not None:
            return listener
        if not modes.echo and listeners.has_pinentry(device):
            self._has_seen_pinentry = True
            return "pinentry"
        # A client of tmux, or of a shared ssh connection, leaves the reading to its server.
        return "hidden" if job.is_partly_hidden or self.relay() is not None else None

    def _unseen(self, group: int, modes: Modes) -> Listener:
        """With no sight of its system calls, any job may be reading. One that reads lines rests."""
        if not modes.lines:
            return Listener(group, "unseen")
        spent = map(self._processes.spending, listeners.members(self._processes, self.pid, group))
        return Listener(group, "unseen", wakeups=int(1e6 * sum(each.cpu for each in spent if each)))

    def _programs_in(self, group: int) -> List[int]:
        """Those of PowerShell's command. They share its group, as do its jobs, each a `pwsh -s`."""
        processes = self._processes
        if group != self.shell_pid or not (self._name_of(group) or "").startswith("pwsh"):
            return []
        members = listeners.members(processes, self.pid, group)
        jobs = [pid for pid in members if self._is_powershell_job(pid)]
        spared = {group, *jobs, *(pid for job in jobs for pid in processes.descendants(job))}
        return [pid for pid in members if pid not in spared]

    def _is_powershell_job(self, pid: int) -> bool:
        return self._name_of(pid) == "pwsh" and self._processes.argv(pid)[1:2] == ["-s"]

    def _name_of(self, pid: int) -> Optional[str]:
        argv = self._processes.argv(pid)
        return os.path.basename(argv[0]) if argv else None
