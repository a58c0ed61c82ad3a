"""Jobs as a rich table, with two lines for each: how it stands, and then what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.text import Text

from jupyter_pty import models
from jupyter_pty.cli.render import jobs
from jupyter_pty.cli.render.wording import duration, one_line, size

_MOST_WATCHES, _LONGEST_LABEL = 2, 20
_FIRST_TO_GO = ("peak", "cpu", "memory")
"""The columns that a narrow screen does without."""
_STYLES = {"finished": "green", "failed": "red", "lost": "red"}
_STYLES |= dict.fromkeys(["waiting_input", "stalled", "stopped", "disconnected"], "yellow")


@dataclass
class JobTable:
    listed: Sequence[models.Job]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        rows = [_cells(job) for job in self.listed]
        widths = {
            name: max(len(name), *(cell_len(row[name].plain) for row in rows))
            for name in rows[0]
            if any(row[name] for row in rows)
        }
        for name in _FIRST_TO_GO:
            if sum(widths.values()) + 2 * (len(widths) - 1) > options.max_width:
                widths.pop(name, None)
        indent = " " * (widths["id"] + 2)
        yield _line({name: Text(name.upper(), "bold") for name in widths}, widths)
        for job, row in zip(self.listed, rows, strict=True):
            yield _line(row, widths)
            said = f"  │ {job.last_line}" if job.last_line else ""
            command = job.command.strip() + " &" * job.background
            command = command if len(command) <= 48 or not said else f"{command[:47]}…"
            yield Text(indent + one_line(command + said), "dim", no_wrap=True, overflow="ellipsis")


def _line(cells: dict[str, Text], widths: dict[str, int]) -> Text:
    line = Text()
    for name, width in widths.items():
        line += cells[name] + " " * (width + 2 - cell_len(cells[name].plain))
    line.rstrip()
    return line


def _cells(job: models.Job) -> dict[str, Text]:
    odd = jobs.odd_metrics(job)
    metrics = (Text(one_line(t), "red" * (name in odd)) for name, t in jobs.metrics(job).items())
    texts = {
        "id": str(job.command_id or "-"),
        "terminal": job.terminal,
        "variables": jobs.variables(job),
        "state": jobs.standing(job),
        "time": duration(job.duration),
        "progress": jobs.progress(job),
        "cpu": "" if job.cpu_percent is None else f"{job.cpu_percent:.0f}%",
        "memory": size(job.memory) if job.memory else "",
        "peak": size(job.peak_memory) if job.peak_memory else "",
        "gpu": f"{job.gpu_percent:.0f}% {size(job.gpu_memory)}" if job.gpu_memory else "",
    }
    cells = {name: Text(one_line(text)) for name, text in texts.items()}
    cells["state"].stylize(_STYLES.get(job.state, ""))
    for label in job.watches[:_MOST_WATCHES]:
        cells["state"].append(f", {one_line(label[:_LONGEST_LABEL])}", "red")
    return cells | {"metrics": Text(" ").join(metrics)}
