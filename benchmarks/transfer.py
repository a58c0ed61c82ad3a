"""Export and import of a large terminal: seconds, and the most memory that the host took.

python benchmarks/transfer.py [MEGABYTES]
"""

import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial

import psutil

from jupyter_pty import Client
from jupyter_pty.client.control import stop_host

LOG = (
    'BEGIN { while (n < %d) { line = sprintf("step %%d loss=%%.6f \\033[32mok\\033[0m batch %%x", '
    "++i, rand(), rand() * 2^31); print line; n += length(line) + 2 } }"
)


def measure(name: str, host: psutil.Process, work: Callable[[], object]) -> None:
    processes, over = (host, psutil.Process()), threading.Event()
    peaks = [each.memory_info().rss for each in processes]

    def sample() -> None:
        while not over.wait(0.05):
            peaks[:] = map(max, peaks, (each.memory_info().rss for each in processes))

    sampler = threading.Thread(target=sample)
    sampler.start()
    began, used = time.monotonic(), sum(host.cpu_times()[:2])
    try:
        result = work()
    finally:
        over.set()
        sampler.join()
    seconds, cpu = time.monotonic() - began, sum(host.cpu_times()[:2]) - used
    print(
        f"{name:14}{seconds:8.1f} s{cpu:8.1f} s of host CPU{vars(result)['bytes'] / 1e6:8.0f} MB"
        f"   peak RSS: host {peaks[0] / 1e6:.0f} MB, client {peaks[1] / 1e6:.0f} MB"
    )


def run(client: Client, megabytes: int) -> None:
    client.run_command(f"awk '{LOG % (megabytes * 10**6)}'", "log", max_chars=1)
    host = psutil.Process(client.health_report().host_pid)
    print(f"{megabytes} MB of output; host RSS {host.memory_info().rss / 1e6:.0f} MB")
    for ending in ("pty.gz", "cast", "txt", "html"):
        measure(f"export {ending}", host, partial(client.export_terminal, "log", f"log.{ending}"))
    for ending in ("pty.gz", "cast"):
        measure(f"import {ending}", host, partial(client.import_terminal, f"log.{ending}"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(JUPYTER_PTY_DIR=f"{folder}/state", JUPYTER_PTY_HISTORY_MB="100000")
        try:
            run(Client(), int(sys.argv[1]) if sys.argv[1:] else 100)
        finally:
            stop_host(force=True)
