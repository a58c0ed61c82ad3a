"""Getting out of the systemd unit that would take the jobs with it when it stops.

A process that detaches itself stays in its cgroup. So it ends with Jupyter's service, and with a
login where logind kills what that leaves behind. A scope of the user's own systemd outlives both.
That systemd ends at the user's last logout, though, unless the account lingers. So a process moves
only where it gains by that, and never out of limits that were set for it.
"""

import contextlib
import os
import re
import shlex
import subprocess
import sys
import time
from typing import List, NamedTuple, Optional

_PREFIX = "jupyter-pty-"
_TIMEOUT = 3.0
_SYSTEMD, _LOGIND = "org.freedesktop.systemd1", "org.freedesktop.login1"
_NO_LIMITS = [[str(2**64 - 1)], [str(2**64 - 1)], ["auto"]]
_BATCH_JOB = ("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID")
_NO_TASK_LIMIT = ["TasksMax", "t", str(2**64 - 1)]
# By default systemd stops the whole scope when one of its processes runs out of memory.
_SPARE_THE_OTHERS = ["OOMPolicy", "s", "continue"]


class _Place(NamedTuple):
    unit: str
    is_login: bool
    is_users: bool
    """It belongs to the user's systemd."""
    ends_jobs: bool
    """Its end is an everyday event, and takes all its processes along."""
    has_limits: bool


def enter_own_scope() -> None:
    """Move this process, if that lets it live longer. Call it before starting any child."""
    place = _place_of(os.getpid())
    if place is None or place.has_limits or re.fullmatch(_PREFIX + r".*\.scope", place.unit):
        return
    if any(name in os.environ for name in _BATCH_JOB):
        return
    if place.is_users or (place.ends_jobs and (place.is_login or _lingers())):
        _start_scope()


def risk(pid: int) -> Optional[str]:
    """What would end that process and its children, and what the user can do about it."""
    place = _place_of(pid)
    if place is None:
        return None
    if place.ends_jobs:
        event = "this login ends" if place.is_login else f"the systemd unit {place.unit} stops"
        remedy = "set KillMode=process in that unit"
        if place.is_login or not place.has_limits:
            move = "run `loginctl enable-linger`, and `jupyter pty host stop` when no job runs"
            remedy = move if place.is_login else f"{remedy}, or {move}"
        return f"Jobs will end when {event}. To keep them, {remedy}."
    if place.is_users and not _lingers():
        return "Jobs will end at your last logout. To keep them, run `loginctl enable-linger`."
    return None


def _place_of(pid: int) -> Optional[_Place]:
    """None with no systemd or no logind, and in what others manage, such as a container."""
    path = _cgroup(pid)
    unit = os.path.basename(path)
    is_login = bool(re.fullmatch(r"session-\w+\.scope", unit))
    is_users = f"/user@{_uid()}.service/" in path and unit.endswith((".scope", ".service"))
    if not (is_login or is_users or unit.endswith(".service")):
        return None
    kills = _logind_kills()
    if kills is None or is_login:
        return None if kills is None else _Place(unit, True, False, kills, False)
    name = re.sub("[^A-Za-z0-9]", lambda char: f"_{ord(char.group()):02x}", unit)
    kind = "Service" if unit.endswith(".service") else "Scope"
    names = ["KillMode", "MemoryMax", "CPUQuotaPerSecUSec", "DevicePolicy"]
    found = _properties(
        _user_bus() if is_users else "--system", _SYSTEMD, f"/unit/{name}", kind, names
    )
    if found is None:
        return None
    ends_jobs = kind == "Service" and found[0] not in (["process"], ["none"])
    # A slice of its own is how an administrator limits a group of services.
    has_limits = found[1:] != _NO_LIMITS or not (is_users or "/system.slice/" in path)
    return _Place(unit, False, is_users, ends_jobs, has_limits)


def _uid() -> int:
    if sys.platform == "win32":
        return -1
    return os.getuid()


def _user_name() -> str:
    if sys.platform != "win32":
        import pwd

        with contextlib.suppress(KeyError):
            return pwd.getpwuid(_uid()).pw_name
    return ""


def _cgroup(pid: int) -> str:
    """The one by which systemd knows a process, in either version of cgroups."""
    try:
        with open(f"/proc/{pid}/cgroup", errors="replace") as file:
            paths = re.findall(r"^\d+:(?:name=systemd)?:(/.+)$", file.read(), re.MULTILINE)
    except OSError:
        return ""
    return str(paths[0]) if paths else ""


def _logind_kills() -> Optional[bool]:
    names = ["KillUserProcesses", "KillOnlyUsers", "KillExcludeUsers"]
    found = _properties("--system", _LOGIND, "", "Manager", names)
    if found is None:
        return None
    user = _user_name()
    only, excluded = found[1][1:], found[2][1:]  # A list begins with its length.
    if user in (excluded or ["root"]):
        return False
    return user in only if only else found[0] == ["true"]


def _lingers() -> bool:
    return _properties("--system", _LOGIND, f"/user/_{_uid()}", "User", ["Linger"]) == [["true"]]


def _start_scope() -> None:
    pid = os.getpid()
    unit = f"{_PREFIX}{pid}-{os.urandom(2).hex()}.scope"
    call = ["call", _SYSTEMD, "/org/freedesktop/systemd1", f"{_SYSTEMD}.Manager"]
    call += ["StartTransientUnit", "ssa(sv)a(sa(sv))", unit, "fail"]
    needed = [["PIDs", "au", "1", str(pid)], ["Description", "s", "Terminals of jupyter-pty"]]
    # An older systemd refuses a property that it does not know.
    for wanted in ([_NO_TASK_LIMIT, _SPARE_THE_OTHERS], [_NO_TASK_LIMIT]):
        words = [word for each in needed + wanted for word in each]
        if _busctl(_user_bus(), *call, str(len(needed + wanted)), *words, "0") is not None:
            break
    else:
        return
    # The reply comes before the move, and a child started in between would stay behind.
    give_up = time.monotonic() + _TIMEOUT
    while not _cgroup(pid).endswith(unit) and time.monotonic() < give_up:
        time.sleep(0.002)


def _user_bus() -> str:
    """A service of the system has no variable that names it, and after `su` that is another's."""
    return f"--address=unix:path=/run/user/{_uid()}/bus"


def _properties(
    bus: str, service: str, path: str, interface: str, names: List[str]
) -> Optional[List[List[str]]]:
    """The words of each value."""
    path = "/" + service.replace(".", "/") + path
    text = _busctl(bus, "get-property", service, path, f"{service}.{interface}", *names)
    values = [shlex.split(line)[1:] for line in (text or "").splitlines()]
    return values if len(values) == len(names) else None


def _busctl(*words: str) -> Optional[str]:
    try:
        output = subprocess.check_output(
            ["busctl", *words],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_TIMEOUT,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return output.decode(errors="replace")
