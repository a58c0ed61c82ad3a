"""`%pty plot`: a picture, which the lab extension replaces with live curves."""

from typing import Any

from jupyter_pty.client.saved import Bundle
from jupyter_pty.models import Plot

MIME_TYPE = "application/vnd.jupyter-pty.plot+json"


def as_output(plot: Plot, arguments: dict[str, Any]) -> Bundle:
    """It names its commands, so that a saved notebook never shows a later sweep."""
    labels = ", ".join(curve.label for curve in plot.curves)
    request = {
        "metric": plot.metric,
        "command_ids": [curve.command_id for curve in plot.curves],
        "pattern": arguments.get("pattern"),
    }
    return {
        "text/plain": f"A plot of {plot.metric or 'metrics'}: {labels}",
        "image/svg+xml": plot.picture,
        MIME_TYPE: {
            "request": request,
            "terminals": [curve.terminal_id for curve in plot.curves],
            "running": any(curve.running for curve in plot.curves),
        },
    }
