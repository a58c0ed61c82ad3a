"""A real Slurm with one node of two CPUs, on loopback and in a folder of its own."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.hosts import eventually

CONF = """
ClusterName=tests
SlurmctldHost={node}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser=root
AuthInfo=socket={folder}/munge
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=2
ReturnToService=2
NodeName={node} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
"""


class Slurm:
    def __enter__(self):
        if os.geteuid() != 0 or os.environ.get("CI") != "true":
            pytest.skip("Slurm's daemons need root, which the tests use only under CI=true")
        programs = [
            shutil.which(name, path="/usr/sbin") or needs.program(name)
            for name in ("munged", "slurmctld", "slurmd")
        ]
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-")))
            with ExitStack() as spare:
                servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
                ports = [spare.enter_context(each).getsockname()[1] for each in servers]
            node, self.conf = socket.gethostname().partition(".")[0], str(folder / "slurm.conf")
            Path(self.conf).write_text(CONF.format(node=node, ports=ports, folder=folder))
            (folder / "key").write_bytes(os.urandom(64))
            (folder / "key").chmod(0o600)
            files = [f"--{each}-file={folder}/{each}" for each in ("key", "log", "pid", "seed")]
            self._start(stack, programs[0], "-F", "-f", f"--socket={folder}/munge", *files)
            eventually((folder / "munge").exists)
            self._start(stack, programs[1], "-D", "-c")
            eventually(lambda: "Running as primary" in _text(folder / "slurmctld.log"))
            self._start(stack, programs[2], "-D", "-N", node)
            eventually(lambda: self("sinfo", "-h", "-o", "%t") == "idle\n")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        with self._stack:
            try:
                eventually(lambda: not self.jobs())
            finally:
                self("scancel", "--partition=all")

    def __call__(self, *argv):
        return subprocess.check_output(argv, env=self._env, text=True)

    def jobs(self):
        """The state of each that has not ended."""
        return self("squeue", "-h", "-o", "%T").split()

    @property
    def _env(self):
        return {"PATH": os.defpath, "SLURM_CONF": self.conf}

    def _start(self, stack, *argv):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        stack.callback(
            stack.enter_context(subprocess.Popen(argv, env=self._env, **quiet)).terminate
        )


def _text(path):
    return path.read_text() if path.exists() else ""
