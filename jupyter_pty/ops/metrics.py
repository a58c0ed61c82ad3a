"""The numbers that commands print, as rows and as curves."""

from typing import TYPE_CHECKING, Annotated

from annotated_types import Ge, Le

from jupyter_pty.caller import Caller
from jupyter_pty.models import Metrics, Plot
from jupyter_pty.ops.types import Count

if TYPE_CHECKING:
    from jupyter_pty.host.metrics.plots import Plots
    from jupyter_pty.host.metrics.reading import MetricsReader

MaxRows = Annotated[int, Ge(1), Le(1_000_000)]


async def read_metrics(
    metrics: "MetricsReader",
    caller: Caller,
    terminal: str | None = None,
    *,
    command_id: Count | None = None,
    command_ids: list[Count] | None = None,
    names: list[str] | None = None,
    pattern: str | None = None,
    max_rows: MaxRows = 10_000,
) -> Metrics:
    """Read the numbers that were printed, such as loss=0.3, in lines and in progress bars' frames.

    Args:
        terminal: Name or id. Default: this project's.
        command_id: Only this command's output.
        command_ids: The same for several, in any terminals.
        names: Only these. Default: all.
        pattern: An RE2 regex whose named groups are the numbers, in place of the usual rules.
        max_rows: A longer series is thinned, and keeps its spikes.
    """
    ids = [*([] if command_id is None else [command_id]), *(command_ids or [])]
    return await metrics.read(caller, terminal, ids, names or [], pattern, max_rows)


async def plot_metrics(
    plots: "Plots",
    caller: Caller,
    metric: str | None = None,
    terminal: str | None = None,
    *,
    command_ids: list[Count] | None = None,
    pattern: str | None = None,
    picture: bool = False,
) -> Plot:
    """Plot a metric for the runs of the latest sweep, beside their CPU and memory.

    Args:
        metric: A name that was printed. Default: a loss, or else the first.
        terminal: Name or id. Default: all.
        command_ids: These commands, in place of the latest sweep.
        pattern: An RE2 regex whose named groups are the numbers, in place of the usual rules.
        picture: Also draw it as SVG.
    """
    return await plots.plot(caller, metric, terminal, command_ids or [], pattern, picture=picture)
