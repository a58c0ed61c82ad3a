"""What processes use of NVIDIA's GPUs, as its management library tells.

The library is called in a process of its own: it can take seconds, hang with its driver or crash,
and a keeper must do none of these.
"""

import contextlib
import json
import os
import select
import subprocess
import sys
import threading
import time
from typing import Dict, Optional, Tuple

_LIBRARY = "libnvidia-ml.so.1"
_FRESH, _STALE, _PATIENCE = 1.0, 60.0, 0.05

_READER = """
import json, os, select, sys, time
from ctypes import *
class Process(Structure):
    _fields_ = [("pid", c_uint), ("memory", c_ulonglong)]
class Sample(Structure):
    _fields_ = [("pid", c_uint), ("time", c_ulonglong), ("use", c_uint), ("rest", c_uint * 3)]
def listed(function, kind, device, *more, count_first=False):
    items, count = (kind * 4096)(), c_uint(4096)
    pair = (byref(count), items) if count_first else (items, byref(count))
    return [] if function(device, *pair, *more) else items[:count.value]
nvml, count, device = CDLL(sys.argv[1]), c_uint(), c_void_p()
if nvml.nvmlInit_v2() or nvml.nvmlDeviceGetCount_v2(byref(count)):
    sys.exit(1)
while select.select([0], [], [], 60)[0] and os.read(0, 4096):
    found, since = {}, c_ulonglong(int((time.time() - 2) * 1e6))
    for index in range(count.value):
        if nvml.nvmlDeviceGetHandleByIndex_v2(index, byref(device)):
            continue
        use = {}
        for each in listed(nvml.nvmlDeviceGetProcessUtilization, Sample, device, since):
            use.setdefault(each.pid, []).append(each.use)
        running = nvml.nvmlDeviceGetComputeRunningProcesses
        for each in listed(running, Process, device, count_first=True):
            totals, samples = found.setdefault(each.pid, [0, 0]), use.get(each.pid, [0])
            totals[0] += each.memory if each.memory < 2**63 else 0
            totals[1] += sum(samples) / len(samples)
    print(json.dumps(found), flush=True)
"""
"""It answers each byte with a line, and ends when it is no longer asked."""


class Gpus:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_present: Optional[bool] = None
        self._reader: Optional[subprocess.Popen[bytes]] = None
        self._asked_at = self._answered_at = -_STALE
        self._unread = b""
        self._latest: Dict[int, Tuple[int, float]] = {}

    def by_process(self) -> Dict[int, Tuple[int, float]]:
        """Bytes of memory, and percent of one GPU. A slow answer serves the next call."""
        with self._lock:
            if self._is_present is None:
                self._is_present = _has_library()
            if self._is_present and time.monotonic() >= self._asked_at + _FRESH:
                self._asked_at = time.monotonic()
                with contextlib.suppress(OSError, ValueError):
                    self._ask()
            return self._latest if time.monotonic() < self._answered_at + _STALE else {}

    def _ask(self) -> None:
        if self._reader is not None and self._reader.poll() is not None:
            with self._reader as ended:
                self._reader, self._is_present = None, ended.returncode == 0
        if not self._is_present or sys.platform == "win32":
            return
        if self._reader is None:
            argv, pipe = [sys.executable, "-IS", "-c", _READER, _LIBRARY], subprocess.PIPE
            self._reader = subprocess.Popen(argv, 0, None, pipe, pipe, subprocess.DEVNULL)
            self._unread = b""
        questions, answers = self._reader.stdin, self._reader.stdout
        assert questions is not None and answers is not None
        os.set_blocking(questions.fileno(), False)
        questions.write(b"?")
        poll = select.poll()
        poll.register(answers, select.POLLIN)
        if poll.poll(1000 * _PATIENCE):
            *lines, self._unread = (self._unread + os.read(answers.fileno(), 2**20)).split(b"\n")
            if lines:
                self._latest = {int(pid): tuple(use) for pid, use in json.loads(lines[-1]).items()}
                self._answered_at = time.monotonic()


def _has_library() -> bool:
    try:
        import ctypes

        ctypes.CDLL(_LIBRARY)
    except (ImportError, OSError):
        return False
    return True


GPUS = Gpus()
