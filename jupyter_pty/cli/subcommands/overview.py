"""`jupyter pty` by itself: the jobs, and the terminals that run."""

import dataclasses
import sys

from jupyter_pty import models
from jupyter_pty.cli.invocation import Invocation, tell_steps, write, write_json
from jupyter_pty.cli.render import plain, renderable, steps_of
from jupyter_pty.cli.render.wording import counted

_ENDED_JOBS = 5
_WELCOME = """\
No terminals yet. Each keeps running when you leave, and keeps all its output.

  jupyter pty run make -j8                    Run a command
  jupyter pty start -t train python train.py  Start a job and return at once
  jupyter pty attach                          Open a shell
  jupyter pty --help                          See the rest
"""


def overview(invocation: Invocation) -> int:
    jobs = invocation.client.list_jobs(ended=_ENDED_JOBS)
    everything = invocation.client.list_terminals()
    running = models.Terminals(terminals=[each for each in everything if each.state == "running"])
    if invocation.json:
        write_json(dataclasses.asdict(jobs) | dataclasses.asdict(running))
        return 0
    if not sys.stdout.isatty():
        for kind, listing in (("job", jobs), ("terminal", running)):
            write("".join(f"{kind}\t{row}\n" for row in plain(listing).split("\n")[:-1]))
    elif not everything:
        write(_WELCOME)
    else:
        _draw(jobs, running, ended=len(everything) - len(running))
    tell_steps(steps_of(running), invocation.url)
    return 0


def _draw(jobs: models.Jobs, running: models.Terminals, ended: int) -> None:
    from rich.console import Console

    console = Console(highlight=False)
    for heading, listing in (("Jobs", jobs), ("Terminals", running)):
        if listing:
            console.print(heading, style="bold cyan")
            console.print(renderable(listing))
            console.print()
    if ended:
        console.print(f"{counted(ended, 'ended terminal')}: jupyter pty list", style="dim")
    console.print("To use a terminal: jupyter pty attach. For more: --help", style="dim")
