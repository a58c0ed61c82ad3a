"""Reading the metrics of a million lines, and what a watch costs a flood of progress bars."""

import functools
import random
from collections.abc import Iterator

from benchmarks.figures import Figure, Setting, check, in_turns, timed
from benchmarks.rigs import own_host
from benchmarks.watches import SILENT, flood

LINES = 1_000_000


def measure(setting: Setting) -> Iterator[Figure]:
    chance = random.Random(0)
    lines = [f"step {n} loss={chance.random():.6f} lr: 3e-4" for n in range(LINES)]
    lines[654_321] = "step 654321 loss=99"
    (log := setting.folder / "log").write_text("\n".join(lines))
    (bars := setting.folder / "bars").write_text("\r".join(lines))
    with own_host(setting, engine := setting.engines[0]) as host:
        host.open("log")
        command_id = host.client.run_command(f"cat {log}", "log").command_id

        def read() -> None:
            found = host.client.read_metrics(command_id=command_id)
            check(found.total_rows == LINES, "rows are missing")
            check(any(row["loss"] == 99 for row in found), "the spike is gone")

        seconds = in_turns({"read": lambda: timed(read)}, 3 * setting.runs)["read"]
        yield Figure("Metrics of a million lines", "s", {engine: seconds}, most=2)

        watches = {"none": [], "100": SILENT}
        trials = {k: functools.partial(flood, host, f"cat {bars}", v) for k, v in watches.items()}
        times = in_turns(trials, setting.runs)
        ratio, remark = {engine: times["100"] / times["none"]}, f"of {times['none']:.2f} s"
        yield Figure("Watches, a million frames: 100", "x", ratio, most=4 / 3, remark=remark)
