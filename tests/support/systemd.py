"""A real `systemd --user` and its bus, in a cgroup and a mount namespace of their own.

There is no system manager and no logind. A stand-in for `busctl` answers for logind from files, and
puts questions on the system's units to this manager, which has the same interface.
"""

import contextlib
import os
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support import needs
from tests.support.hosts import eventually

_MANAGER = "user.slice/user-0.slice/user@0.service"
_BUSCTL = """#!/bin/sh
case "$*" in
  *login1.Manager*) exec cat {folder}/logind ;;
  *login1.User*) exec cat {folder}/linger ;;
  --system*) shift; exec {real} --user "$@" ;;
esac
exec {real} "$@"
"""
_UNITS = {
    "default.target": "[Unit]\nWants=dbus.socket\n",
    "basic.target": "[Unit]\n",
    "dbus.socket": "[Socket]\nListenStream=%t/bus\n",
    "dbus.service": "[Service]\nExecStart={daemon} --session --address=systemd: --nofork "
    "--systemd-activation\n",
}


class UserSystemd:
    def __init__(self, folder):
        mounts = [each for each in psutil.disk_partitions(all=True) if each.fstype == "cgroup2"]
        if os.environ.get("CI") != "true" or os.geteuid():
            pytest.skip("a cgroup of one's own needs root, and is made only in CI")
        if not (mounts and os.access(mounts[0].mountpoint, os.W_OK)):
            pytest.skip("this container may not make a cgroup")
        if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
            pytest.skip("this container may not mount a file system")
        self._folder, program = folder, needs.program("systemd")
        self._root = Path(mounts[0].mountpoint, f"pty-tests-{os.getpid()}")
        for name, text in _UNITS.items():
            (folder / name).write_text(text.format(daemon=needs.program("dbus-daemon")))
        (folder / "busctl").write_text(_BUSCTL.format(folder=folder, real=needs.program("busctl")))
        (folder / "busctl").chmod(0o755)
        self._variables = {
            "XDG_RUNTIME_DIR": "/run/user/0",
            "PATH": f"{folder}:{os.environ['PATH']}",
        }
        script = (
            "mount -t tmpfs tmpfs /run && mkdir -p /run/systemd/system /run/user/0 && "
            "mount -t tmpfs tmpfs /sys/fs/cgroup && mount -t cgroup2 none /sys/fs/cgroup && "
            f"exec {program} --user"
        )
        self._manager = subprocess.Popen(
            [*self._entering(_MANAGER), "unshare", "--mount", "sh", "-c", script],
            env=os.environ | self._variables | {"SYSTEMD_UNIT_PATH": str(folder)},
        )

    def wait_until_ready(self):
        bus = Path(f"/proc/{self._manager.pid}/root/run/user/0/bus")
        eventually(lambda: self._manager.poll() is not None or bus.exists())
        eventually(lambda: "systemd1" in self.run("busctl", "--user", "list", "--acquired"))

    def configure(self, *, kills=False, lingers=False):
        """As in logind.conf, root is spared unless others are named."""
        (self._folder / "logind").write_text(f'b {str(kills).lower()}\nas 0\nas 1 "nobody"\n')
        (self._folder / "linger").write_text(f"b {str(lingers).lower()}\n")

    def run(self, *words, cgroup=None):
        """Run a program where this systemd is the user's."""
        inside = ["nsenter", f"--target={self._manager.pid}", "--mount", *words]
        argv = [*self._entering(cgroup), *inside] if cgroup else inside
        return subprocess.check_output(argv, env=os.environ | self._variables, text=True)

    def close(self):
        self._manager.kill()
        self._manager.wait()
        for folder, _, _ in os.walk(self._root, topdown=False):
            eventually(lambda members=Path(folder, "cgroup.procs"): not _kill(members.read_text()))
            os.rmdir(folder)

    def _entering(self, cgroup):
        (self._root / cgroup).mkdir(parents=True, exist_ok=True)
        return ["sh", "-c", 'echo $$ > "$0/cgroup.procs" && exec "$@"', self._root / cgroup]


def _kill(pids):
    for pid in pids.split():
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(int(pid)).kill()
    return pids
