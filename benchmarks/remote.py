"""A terminal in an ssh sandbox, beside ssh with tmux on the far side. sshd is on loopback."""

import functools
import getpass
import os
import shlex
import socket
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from benchmarks import floods
from benchmarks.figures import Figure, Missing, Setting, check, in_turns, timed
from benchmarks.rigs import COLS, ROWS, Host, Tmux, need, own_host, own_tmux, peak_memory

_SSHD = "/usr/sbin/sshd"
_DESTINATION = f"{getpass.getuser()}@127.0.0.1"
_CALLS = 50


@contextmanager
def own_sshd(setting: Setting) -> Iterator[list[str]]:
    """The options with which ssh reaches it."""
    need("ssh")
    if not os.path.exists(_SSHD):
        raise Missing("sshd is not installed")
    folder, key = setting.folder, setting.folder / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    (folder / "sshd").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {key}\nAuthorizedKeysFile {key}.pub\n"
        f"PidFile none\nStrictModes no\nSetEnv HOME={folder} LANG=C.UTF-8 TMPDIR={folder}\n"
    )
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'key.pub').read_text()}")
    options = ["-F", os.devnull, "-p", str(port), "-i", str(key), "-oIdentityAgent=none"]
    options += [f"-oUserKnownHostsFile={folder}/known"]
    with subprocess.Popen([_SSHD, "-D", "-f", folder / "sshd"]) as sshd:
        try:
            while subprocess.run(["ssh", "-q", *options, _DESTINATION, "true"]).returncode:
                check(sshd.poll() is None, "sshd did not start")
                time.sleep(0.1)
            yield options
        finally:
            sshd.terminate()


class FarTmux:
    """A client is attached over ssh, and commands share its connection."""

    def __init__(self, tmux: Tmux, ssh: list[str]) -> None:
        self.tmux, self._ssh = tmux, ssh

    def run(self, command: str) -> str:
        """Type a command, wait for its end, and give the screen."""
        keys = ["send-keys", f"{command}; tmux wait-for -S end", "Enter"]
        steps = [*self.tmux.argv, *keys, ";", "wait-for", "end", ";", "capture-pane", "-p"]
        return subprocess.check_output([*self._ssh, shlex.join(steps)], text=True)


@contextmanager
def far_tmux(
    setting: Setting, options: list[str], history: int = 2000, cols: int = COLS, rows: int = ROWS
) -> Iterator[FarTmux]:
    def discard() -> None:
        with suppress(OSError):
            while os.read(master, 2**16):
                pass

    ssh = ["ssh", "-q", *options, "-S", str(setting.folder / "shared")]
    with own_tmux(setting, history, cols, rows) as tmux:
        master, slave = os.openpty()
        attach = f"stty cols {cols} rows {rows + 1}; {shlex.join(tmux.argv)} attach"
        with subprocess.Popen(
            [*ssh, "-M", "-tt", _DESTINATION, attach],
            stdin=slave,
            stdout=slave,
            env=os.environ | {"TERM": "xterm-256color"},
        ) as client:
            os.close(slave)
            threading.Thread(target=discard, daemon=True).start()
            try:
                while not tmux("list-clients"):
                    check(client.poll() is None, "tmux could not be attached")
                yield FarTmux(tmux, [*ssh, _DESTINATION])
            finally:
                client.terminate()
        os.close(master)


@contextmanager
def far_terminal(
    setting: Setting, options: list[str], cols: int = COLS, rows: int = ROWS
) -> Iterator[Host]:
    with own_host(setting, setting.engines[0]) as host:
        with host.current():
            host.client.create_sandbox("far", "ssh", host=_DESTINATION, options=options)
            terminal = host.client.create_terminal("flood", sandbox="far", cols=cols, rows=rows)
        check(terminal.durable, "the terminal is not durable")
        host.client.run_command("true", "flood")
        yield host


def measure(setting: Setting) -> Iterator[Figure]:
    engine, peer = setting.engines[0], "ssh + tmux"
    with own_sshd(setting) as options:
        with far_terminal(setting, options) as host, far_tmux(setting, options) as tmux:
            calls = {
                engine: lambda: check(
                    host.client.run_command("echo hi", "flood").output == "hi\n", "no output"
                ),
                peer: lambda: check("\nhi\n" in tmux.run("echo hi"), "tmux has no output"),
            }
            trials = {name: functools.partial(timed, call) for name, call in calls.items()}
            times = in_turns(trials, _CALLS * setting.runs)
        yield Figure("Over ssh: echo hi", "ms", {engine: times[engine]}, peer, times[peer], 1)

        peaks, ratios = [], []

        def ours(flood: floods.Flood) -> float:
            with far_terminal(setting, options, *flood.screen) as host:
                keeper = int(host.client.run_command("echo $PPID", "flood").output)
                seconds = floods.run_whole(host, flood).wall
                peaks.append(peak_memory(psutil.Process(keeper)))
                return seconds

        def theirs(flood: floods.Flood) -> float:
            with far_tmux(setting, options, flood.history, *flood.screen) as tmux:
                return timed(lambda: tmux.run(flood.command))

        for name, flood in floods.prepare(setting):
            trials = {
                engine: functools.partial(ours, flood),
                peer: functools.partial(theirs, flood),
            }
            times = in_turns(trials, setting.runs)
            ratios.append(times[engine] / times[peer])
            yield Figure(f"Over ssh: {name}", "s", {engine: times[engine]}, peer, times[peer])
    yield Figure(
        "Over ssh: mean of floods", "x", {engine: statistics.geometric_mean(ratios)}, most=1
    )
    yield Figure("Over ssh: the far keeper's peak memory", "MB", {engine: max(peaks)}, most=25e6)
