"""Starting each contender's agents, in a home of their own, and ending all that they began."""

import io
import itertools
import subprocess
import sys
import sysconfig
import tarfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.agents.cleat import Cleat
from benchmarks.agents.driver import Driver
from benchmarks.agents.ours import Present, Released
from benchmarks.agents.tmux import Tmux
from benchmarks.figures import Missing
from benchmarks.rigs import need
from benchmarks.stdio import BUILD, install_cleat, mcp_session

RELEASE = "02fde81"

Agents = Callable[[], Driver]


def _released_python() -> str:
    """The release's source from git, with the libraries of this environment."""
    folder = BUILD / RELEASE
    packages = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
    if not (packages / "libraries.pth").exists():
        source = subprocess.run(
            ["git", "archive", RELEASE, "jupyter_pty"], cwd=BUILD.parent, capture_output=True
        )
        if source.returncode:
            raise Missing(f"commit {RELEASE} is not in this clone")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        with tarfile.open(fileobj=io.BytesIO(source.stdout)) as archive:
            archive.extractall(packages, filter="data")
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return str(folder / "bin/python")


def _ours(driver: type[Released], stack: ExitStack, env: dict[str, str], project: Path) -> Agents:
    cli = [sys.executable if driver is Present else _released_python(), "-m", "jupyter_pty"]
    env = env | {"JUPYTER_PTY_DIR": f"{env['HOME']}/state"}
    stop = [*cli, "host", "stop", "--force"]
    stack.callback(subprocess.run, stop, env=env, cwd=project, capture_output=True, check=True)
    return lambda: driver(stack.enter_context(mcp_session([*cli, "mcp"], env, project)))


def _cleat(stack: ExitStack, env: dict[str, str], project: Path) -> Agents:
    argv = [install_cleat()]
    return lambda: Cleat(stack.enter_context(mcp_session(argv, env, project)))


def _tmux(stack: ExitStack, env: dict[str, str], project: Path) -> Agents:
    need("tmux")
    # A login shell would set PATH anew.
    with open(f"{env['HOME']}/.tmux.conf", "a") as settings:
        settings.write("set -g default-command bash\n")
    env, names = env | {"TMUX_TMPDIR": env["HOME"]}, itertools.cycle("ab")
    stack.callback(subprocess.run, ["tmux", "kill-server"], env=env, capture_output=True)
    return lambda: Tmux(env, project, next(names))


CONTENDERS: dict[str, Callable[[ExitStack, dict[str, str], Path], Agents]] = {
    "present": partial(_ours, Present),
    RELEASE: partial(_ours, Released),
    "cleat": _cleat,
    "tmux": _tmux,
}
