"""Jobs and their progress, in few tokens."""

from jupyter_pty.mcp.text import one_line, span
from jupyter_pty.models import Job, Outcome
from jupyter_pty.models.jobs import as_percent

_MOST_METRICS = 8


def progress_of(running: Job | Outcome) -> str:
    if running.progress is None:
        return ""
    left = f", about {span(running.eta)} left" if running.eta else ""
    return f"{as_percent(running.progress)} done{left}"


def job_line(job: Job) -> str:
    metrics = list(job.metrics.items())[:_MOST_METRICS]
    facts = [
        (f"exit {job.exit_code}" if job.exit_code is not None else job.state),
        job.ended_by,
        *(f"matched the watch {label}" for label in job.watches),
        "in the background" * job.background,
        span(job.duration),
        progress_of(job),
        job.cpu_percent is not None and f"CPU {job.cpu_percent:.0f}%",
        job.memory and f"{job.memory / 1e6:,.0f} MB",
        job.peak_memory and f"peak {job.peak_memory / 1e6:,.0f} MB",
        job.gpu_memory and f"GPU {job.gpu_percent:.0f}% {job.gpu_memory / 1e6:,.0f} MB",
        (job.silent_for or 0) >= 10 and f"silent for {span(job.silent_for or 0)}",
        " ".join(f"{name}={value}" for name, value in metrics),
    ]
    labels = "".join(f" {name}={value}" for name, value in job.variables.items())
    head = f"{job.command_id or '-'}. `{one_line(job.command)}`{one_line(labels, 300)}"
    said = f" | {one_line(job.last_line)}" if job.last_line else ""
    return f"{head} in {job.terminal}: {one_line(', '.join(str(f) for f in facts if f), 600)}{said}"
