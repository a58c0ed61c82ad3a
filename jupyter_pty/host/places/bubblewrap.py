"""The arguments with which bubblewrap isolates a terminal.

The inside starts empty, and gets only what is listed: a socket can be reached even on a read-only
mount, so showing everything and hiding some of it would not do.
"""

import contextlib
import os
import re
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from jupyter_core import paths as jupyter_paths

from jupyter_pty import secrets
from jupyter_pty.errors import PtyError
from jupyter_pty.host.places import gpus
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.state.paths import StateFolder

_SYSTEM = ("usr", "etc", "opt", "sys", "bin", "sbin", "lib", "lib32", "lib64", "nix/store")
_NEVER = ("/proc", "/dev", "/sys", "/run", "/var/run")
_RUNTIME = "/run/user"
_KEYS = (".ssh", ".gnupg")
# These lead to things outside. The inside has a HOME of its own.
_OUTSIDE = re.compile(
    r"(SSH|GPG|DBUS|JPY|JUPYTER|JUPYTERHUB|DOCKER)_.*|XDG_(RUNTIME_DIR|SESSION_.*)"
    r"|(WAYLAND_)?DISPLAY|XAUTHORITY|KRB5CCNAME|HOME|TMPDIR|TEMP|TMP"
)


def variables(inherited: Mapping[str, str | None]) -> dict[str, str]:
    return {
        name: value
        for name, value in inherited.items()
        if not (value is None or _OUTSIDE.fullmatch(name) or secrets.is_secret(name, value))
    }


def hidden_paths(folder: StateFolder, env: Mapping[str, str]) -> list[Path]:
    """What stays out of sight even within a folder that is shown."""
    data, home = Path(jupyter_paths.jupyter_data_dir()), Path(_home(env))
    # The stores of all the machines that share the state folder.
    state = folder.root.parent.parent if folder.root.parent.name == "machines" else folder.root
    paths: list[str | Path] = [state, data / "pty", data / "runtime", home / ".jupyter"]
    paths += jupyter_paths.SYSTEM_CONFIG_PATH
    paths += [jupyter_paths.jupyter_runtime_dir(), jupyter_paths.jupyter_config_dir()]
    paths += [home / ".local/share/jupyter", *(home / name for name in _KEYS)]
    named = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    paths += [each[name] for each in (os.environ, env) for name in named if each.get(name)]
    agents = (each.get("SSH_AUTH_SOCK", "") for each in (os.environ, env))
    paths += filter(os.path.exists, agents)
    real = {Path(os.path.realpath(path)) for path in paths}
    return sorted(path for path in real if not real & set(path.parents))


def check_path(given: str, base: str, hidden: list[Path]) -> str:
    """The real path of something that a sandbox may show."""
    if "\0" in given or not os.path.exists(path := os.path.join(base, os.path.expanduser(given))):
        raise PtyError("invalid", f"The path {given!r} does not exist. Create it, or name another.")
    real = Path(os.path.realpath(path))
    if real == Path("/") or any(
        real.is_relative_to(each) for each in (*map(Path, _NEVER), *hidden)
    ):
        raise PtyError(
            "invalid", f"'{real}' would open a way out of the sandbox. Name another path."
        )
    return str(real)


def shows(sandbox: SandboxRecord, path: str) -> bool:
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(each) for each in (*sandbox.writable, *sandbox.readable))


def arguments(sandbox: SandboxRecord, folder: StateFolder, env: Mapping[str, str]) -> list[str]:
    words = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    words += ["--share-net"] * sandbox.network
    mounts: dict[str, list[str]] = {}
    for path in (f"/{name}" for name in _SYSTEM):
        if os.path.islink(path):
            mounts[path] = ["--symlink", os.readlink(path)]
        elif os.path.isdir(path):
            mounts[path] = ["--ro-bind", path]
    mounts |= {"/proc": ["--proc"], "/dev": ["--dev"], _RUNTIME: ["--tmpfs"]}
    mounts |= gpus.mounts() if sandbox.gpus else {}
    # Root may write these without any capability, and some name a program for the kernel to run.
    mounts |= {path: ["--ro-bind-try", path] for path in ("/proc/sys", "/proc/sysrq-trigger")}
    if sandbox.network and (resolver := os.path.realpath("/etc/resolv.conf")).startswith("/run/"):
        mounts[resolver] = ["--ro-bind-try", resolver]
    home, own = os.path.realpath(_home(env)), sandbox.own_files(folder)
    private = {"/tmp": own / "tmp", "/var/tmp": own / "var-tmp", home: own / "home"}
    for target, source in private.items():
        for step in (own.parent, own, source):
            step.mkdir(mode=0o700, exist_ok=True)
        mounts[target] = ["--bind", str(source)]
    for option, paths in (("--ro-bind", sandbox.readable), ("--bind", sandbox.writable)):
        for path in paths:
            _check_unmoved(sandbox, path)
            mounts[path] = [option, path]
    for path in sandbox.readable:
        mounts |= _pinning(Path(path), mounts)
    kept = [path for path in _kept_from_others(Path("/etc")) if not shows(sandbox, str(path))]
    for hidden in (*hidden_paths(folder, env), *kept):
        mounts |= _hiding(hidden, mounts)
    for target in sorted(mounts):
        _check_mount_point(sandbox, target, private)
        words += [*mounts[target], target]
    words += ["--remount-ro", "/", "--chdir", home]
    inside = {"HOME": home, "XDG_RUNTIME_DIR": _RUNTIME, "SHELL": env.get("SHELL", "")}
    for name, value in (inside | {"PATH": f"/usr/local/bin:{os.defpath}"}).items():
        words += ["--setenv", name, value]
    return words


def _home(env: Mapping[str, str]) -> str:
    home = env.get("HOME") or os.path.expanduser("~")
    return home if os.path.isabs(home) and os.path.realpath(home) != "/" else "/home/user"


def _kept_from_others(folder: Path) -> Iterator[Path]:
    """What we may read there and other users may not. For root, that is passwords and host keys."""
    with contextlib.suppress(OSError):
        for path in folder.iterdir():
            if path.is_symlink() or not os.access(path, os.R_OK):
                continue
            if not path.stat().st_mode & stat.S_IROTH:
                yield path
            elif path.is_dir():
                yield from _kept_from_others(path)


def _hiding(path: Path, mounts: dict[str, list[str]]) -> dict[str, list[str]]:
    if (around := _shown_around(path, mounts)) is None:
        return {}
    if mounts[around][0] == "--bind":
        # Made later, outside, it would show.
        with contextlib.suppress(OSError):
            path.mkdir(mode=0o700, parents=True)
    if not path.exists():
        return {}
    cover = ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]
    return _pinning(path, mounts) | {str(path): cover}


def _pinning(path: Path, mounts: dict[str, list[str]]) -> dict[str, list[str]]:
    """A mount point cannot be renamed. Otherwise the next terminal would find it unguarded."""
    if (around := _shown_around(path, mounts)) is None:
        return {}
    between = [str(each) for each in path.parents if Path(around) in each.parents]
    return {each: [mounts[around][0], each] for each in between}


def _shown_around(path: Path, mounts: dict[str, list[str]]) -> str | None:
    """The nearest mount above a path, if that is one of this machine's folders."""
    around = next((str(each) for each in path.parents if str(each) in mounts), None)
    return around if around is not None and mounts[around][1:] == [around] else None


def _check_unmoved(sandbox: SandboxRecord, path: str) -> None:
    """A program inside could have put a link to somewhere else in a shown folder's place."""
    if not os.path.exists(path) or os.path.realpath(path) != path:
        raise PtyError(
            "invalid",
            f"'{path}', which the sandbox {sandbox.name!r} shows, is gone or has become a link. "
            "Put it back, or create the sandbox anew.",
        )


def _check_mount_point(sandbox: SandboxRecord, target: str, private: dict[str, Path]) -> None:
    """bubblewrap creates it, and would follow a link that was left on the way there."""
    for inside, source in private.items():
        if Path(inside) in Path(target).parents:
            real = source.resolve() / Path(target).relative_to(inside)
            if real.resolve() != real:
                raise PtyError(
                    "invalid",
                    f"A link stands in the way of '{target}' in the sandbox {sandbox.name!r}. "
                    f"Remove it from {source}.",
                )
