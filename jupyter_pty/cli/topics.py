"""How the help presents the subcommands: the everyday ones, their examples, and the groups."""

from collections.abc import Iterable

from jupyter_pty.cli.subcommand import Subcommand

EVERYDAY = {
    "run": "Run a command in a lasting shell",
    "start": "Start a job and return at once",
    "jobs": "Show jobs, progress and usage",
    "list": "List terminals",
    "attach": "Use a terminal from this one",
    "read": "Print a terminal's output",
    "search": "Search all that was printed",
    "history": "List past commands",
    "wait": "Wait for an end or a line",
    "send": "Type into a running program",
    "signal": "Interrupt a job, as Ctrl-C does",
    "kill": "End a terminal; history stays",
}

# The first of an everyday subcommand is in the overview, so it is short.
EXAMPLES = {
    "run": ["make -j8", "-t build 'cd src && make test'", "--sandbox gpu -t far nvidia-smi"],
    "start": ["-t train python train.py", "'make && make test'"],
    "jobs": ["--follow", "--workspace sweep"],
    "list": ["--state running", "--json"],
    "attach": ["train", "--read-only train"],
    "read": ["train --tail 20", "train --follow", "--command-id 42"],
    "search": ["-i 'out of memory'", "--regex 'loss=(nan|inf)' -t train --context 2"],
    "history": ["--failed", "train --limit 5"],
    "wait": ["-t train 'epoch 10'", "-t train --timeout 600"],
    "send": ["-t train yes", "-t editor --keys Escape"],
    "signal": ["-t train", "TERM train"],
    "kill": ["train"],
    "wait-jobs": ["lr-0.1 lr-0.01", "--workspace sweep --until any"],
    "new": ["scratch --cwd /tmp --env DEBUG=1", "repl --program python"],
    "plot": ["loss"],
    "watch": ["Traceback", "--regex 'loss=(nan|inf)' -t train"],
    "checkpoint": ["before-upgrade"],
    "restore": ["before-upgrade"],
    "broadcast": ["-t a -t b git pull"],
    "new-workspace": ["sweep --cwd ~/project --env WANDB_MODE=offline"],
    "new-sandbox": ["gpu ssh --host me@gpu-box", "safe bubblewrap --writable ~/project"],
    "export": ["train train.html", "train train.cast"],
    "mcp-config": ["claude-code"],
}

_OTHERS = "Host and set-up"
_MODULES = {
    "Running and reading": "commands starting reading searching attach",
    "Jobs and metrics": "jobs metrics",
    "Terminals": "terminals copy",
    "Checkpoints": "checkpoints",
    "Watches and events": "watches events",
    "Notifications": "notifiers",
    "Workspaces": "workspaces",
    "Other machines and sandboxes": "sandboxes",
    "Export and replay": "transfer replay",
    "JupyterLab's grid": "panes",
    "Agents and the inspector": "tokens inspector mcp mcp-config schema skill",
    _OTHERS: "",
}
"""Under each heading: modules of `ops`, and single subcommands."""
_HEADINGS = {name: heading for heading, names in _MODULES.items() for name in names.split()}


def by_heading(subcommands: Iterable[Subcommand]) -> dict[str, list[Subcommand]]:
    groups: dict[str, list[Subcommand]] = {heading: [] for heading in _MODULES}
    for each in subcommands:
        module = each.operation.function.__module__.rpartition(".")[2] if each.operation else ""
        groups[_HEADINGS.get(each.name) or _HEADINGS.get(module, _OTHERS)].append(each)
    return groups
