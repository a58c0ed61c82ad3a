"""What the jobs on one terminal use: CPU, memory and GPUs."""

import shlex
import time
from typing import Dict, List, NamedTuple, Optional, Tuple

from jupyter_pty.keeper.portable.gpus import GPUS
from jupyter_pty.keeper.portable.memory_kills import MemoryKills
from jupyter_pty.keeper.portable.sights import Spending

SUBSHELL = "subshell"
"""Stands for the command line of a fork of the shell, which says nothing of its work."""
_LONGEST_COMMAND = 2000
_WORTH_SHARING = 2**25
_TIME_FOR_SHARES = 0.03
_CLIENTS = {"ssh", "mosh-client", "docker", "podman", "kubectl", "srun", "salloc", "tmux", "screen"}
"""Their work is done by processes that are not their children."""


class Group(NamedTuple):
    """One of the shell's jobs, such as a pipeline, with all that it has started."""

    pid: int
    command: str
    age: float
    in_front: bool
    is_stopped: bool
    works_elsewhere: bool
    newest_pid: int
    cpu: float
    """Seconds so far."""
    memory: int
    peak_memory: int
    """Of its largest process."""
    gpu_memory: Optional[int]
    gpu_percent: Optional[float]


class Spenders:
    """What a meter asks of a machine's processes. One that has gone tells nothing."""

    def spending(self, pid: int) -> Optional[Spending]:
        raise NotImplementedError

    def argv(self, pid: int) -> List[str]:
        raise NotImplementedError

    def has_run(self, pid: int) -> object:
        """Differs once it has done anything at all. It is cheap to ask."""
        return object()

    def memory_share(self, pid: int) -> int:
        """Its bytes, with each shared page divided among its users. 0 if that is not known."""
        return 0


class Meter:
    def __init__(self, processes: Spenders) -> None:
        self._processes = processes
        self.kills = MemoryKills()
        self._shares: Dict[int, Tuple[float, float]] = {}
        """For each process: when it was measured, and the part of its memory that is its own."""
        self._marks: Dict[int, object] = {}

    def is_unchanged(self) -> bool:
        """Whether no process has run since the last reading, which then still holds."""
        marks = self._marks
        if not marks or any(self._processes.has_run(pid) != mark for pid, mark in marks.items()):
            return False
        self.kills.renew()
        return not GPUS.by_process().keys() & marks.keys()

    def read(self, pids: List[int], shell: int, front: Optional[int]) -> Tuple[float, List[Group]]:
        """The CPU seconds of the shell, if it is not among `pids`; and their groups."""
        self._marks = {pid: self._processes.has_run(pid) for pid in {shell, *pids}}
        found = {pid: self._processes.spending(pid) for pid in {shell, *pids}}
        own = None if shell in pids else found.pop(shell)
        running = {pid: each for pid, each in found.items() if each is not None}
        trees: Dict[int, Dict[int, Spending]] = {}
        for pid in sorted(running):
            top = pid
            for _ in running:  # A bound, since pids that were reused could form a circle.
                if running[top].parent not in running:
                    break
                top = running[top].parent
            trees.setdefault(running[top].group, {})[pid] = running[pid]
        self._measure_shares([tree for tree in trees.values() if len(tree) > 1])
        largest = (max(tree, key=lambda pid: running[pid].memory) for tree in trees.values())
        self.kills.note([shell, *largest])
        forked = self._processes.argv(shell) if own and trees else None
        return own.cpu if own else 0.0, [self._group(t, front, forked) for t in trees.values()]

    def _measure_shares(self, trees: List[Dict[int, Spending]]) -> None:
        """Forked workers share most of their pages. Finding out is slow, so they take turns."""
        sizes = {pid: each.memory for tree in trees for pid, each in tree.items()}
        large = [pid for pid, size in sizes.items() if size >= _WORTH_SHARING]
        shares = {pid: self._shares.get(pid, (0.0, 1.0)) for pid in large}
        give_up = time.monotonic() + _TIME_FOR_SHARES
        for pid in sorted(shares, key=shares.__getitem__):
            if time.monotonic() < give_up:
                share = (self._processes.memory_share(pid) or sizes[pid]) / sizes[pid]
                shares[pid] = time.monotonic(), min(share, 1.0)
        self._shares = shares

    def _group(
        self, tree: Dict[int, Spending], front: Optional[int], forked: Optional[List[str]]
    ) -> Group:
        members, shares, gpus = tree.values(), self._shares, GPUS.by_process()
        tops = [pid for pid, each in tree.items() if each.parent not in tree] or list(tree)
        argvs = [self._processes.argv(pid) for pid in tops[:10]]
        argvs = [[SUBSHELL] if argv == forked else argv for argv in argvs]
        on_gpu = [gpus[pid] for pid in tree if pid in gpus]
        return Group(
            pid=tops[0],
            command=" | ".join(" ".join(map(shlex.quote, a)) for a in argvs)[:_LONGEST_COMMAND],
            age=max(each.age for each in members),
            in_front=any(each.group == front for each in members),
            is_stopped=tree[tops[0]].is_stopped,
            works_elsewhere=any(m.name.split(":")[0] in _CLIENTS for m in members),
            newest_pid=max(tree),
            cpu=sum(each.cpu for each in members),
            memory=int(sum(each.memory * shares.get(pid, (0, 1))[1] for pid, each in tree.items())),
            peak_memory=max(each.peak_memory for each in members),
            gpu_memory=sum(memory for memory, _ in on_gpu) if on_gpu else None,
            gpu_percent=sum(use for _, use in on_gpu) if on_gpu else None,
        )
