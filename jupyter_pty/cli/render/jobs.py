"""Jobs in a few words each, for every interface that shows them as text."""

import math

from jupyter_pty import models
from jupyter_pty.cli.render.wording import duration
from jupyter_pty.models.jobs import as_percent

_MOST_METRICS = 3


def standing(job: models.Job) -> str:
    match job.state:
        case "failed" | "lost" if job.ended_by:
            return job.ended_by
        case "failed":
            return f"exit {job.exit_code}"
        case "waiting_input":
            return "waits for input"
        case "stalled":
            return f"stalled for {duration(job.silent_for or 0)}"
    return job.state


def odd_metrics(job: models.Job) -> list[str]:
    """Those that are NaN or infinite."""
    return [name for name, value in job.metrics.items() if not math.isfinite(float(value))]


def metrics(job: models.Job) -> dict[str, str]:
    """The few that fit in a row: first what has gone wrong, and then losses."""
    odd = odd_metrics(job)
    names = sorted(job.metrics, key=lambda name: (name not in odd, "loss" not in name.lower()))
    values = {name: job.metrics[name] for name in names if name not in job.variables}
    return {
        name: f"{name}={float(value):.4g}" for name, value in list(values.items())[:_MOST_METRICS]
    }


def variables(job: models.Job) -> str:
    return " ".join(f"{name}={value}" for name, value in job.variables.items())


def progress(of: models.Job | models.Outcome) -> str:
    if of.progress is None:
        return ""
    return as_percent(of.progress) + (f", {duration(of.eta)} left" if of.eta else "")
