"""What the host costs in memory, and while nothing happens."""

import time
from collections.abc import Iterator

import psutil

from benchmarks import inputs
from benchmarks.figures import Figure, Setting
from benchmarks.rigs import Host, own_hosts, own_tmux, peak_memory

_SETTLING = 12
"""Seconds. The host looks at a terminal for ten after its last output."""
_IDLING = 15
_BACKING_OFF = 20
"""Seconds after which the host looks at a quiet job as seldom as it ever will."""


def beside_tmux(setting: Setting) -> Iterator[Figure]:
    command = "seq 2000000"
    with own_tmux(setting, history=4_000_000) as tmux, own_hosts(setting) as hosts:
        tmux.run(command)
        peer = peak_memory(psutil.Process(int(tmux("display-message", "-p", "#{pid}"))))
        for host in hosts.values():
            host.open("flood")
            host.client.run_command(command, "flood")
        peaks = {engine: host.peak_memory() for engine, host in hosts.items()}
    yield Figure("Peak memory: 2 million lines", "MB", peaks, "tmux", peer)


def with_many_terminals(setting: Setting) -> Iterator[Figure]:
    """Each has printed enough to fill its scrollback."""
    inputs.write(path := setting.folder / "lines", inputs.text, 81 * 5000)
    with own_hosts(setting) as hosts:

        def open_terminals(numbers: range) -> None:
            for host in hosts.values():
                for number in numbers:
                    host.open(f"t{number}")
                    host.client.run_command(f"cat {path}", f"t{number}")
                    host.client.read_screen(f"t{number}")

        open_terminals(range(100))
        time.sleep(_SETTLING)
        before = {engine: _spent(host) for engine, host in hosts.items()}
        time.sleep(_IDLING)
        after = {engine: _spent(host) for engine, host in hosts.items()}
        cpu = {engine: (after[engine][0] - before[engine][0]) / _IDLING for engine in hosts}
        yield Figure("Idle with 100 terminals: of a core", "%", cpu, most=0.005)
        written = {engine: after[engine][1] - before[engine][1] for engine in hosts}
        yield Figure("Idle with 100 terminals: written", "B", written, most=0)
        open_terminals(range(100, 200))
        peaks = {engine: host.peak_memory() for engine, host in hosts.items()}
        yield Figure("Peak memory: 200 terminals", "MB", peaks, most=250e6)


def with_quiet_jobs(setting: Setting) -> Iterator[Figure]:
    """No one asks about them, so the host looks only to notice a stall or a question."""
    with own_hosts(setting) as hosts:
        for host in hosts.values():
            for number in range(100):
                host.open(f"t{number}")
                host.client.run_command("sh -c 'echo begun; sleep 999'", f"t{number}", timeout=0)
        time.sleep(_BACKING_OFF)
        before = {engine: _spent(host)[0] for engine, host in hosts.items()}
        time.sleep(2 * _IDLING)
        cpu = {
            name: (_spent(host)[0] - before[name]) / (2 * _IDLING) for name, host in hosts.items()
        }
        yield Figure("100 quiet jobs: of a core", "%", cpu, most=0.02)


def _spent(host: Host) -> tuple[float, int]:
    """CPU seconds and bytes written to disk, of the host and the keeper."""
    both = host.process, host.keeper
    return (
        sum(sum(process.cpu_times()[:2]) for process in both),
        sum(process.io_counters().write_bytes for process in both),
    )
