"""What someone may have meant, when a command line is refused or reads as something else."""

from jupyter_pty.cli.invocation import Invocation, tell
from jupyter_pty.cli.table import SUBCOMMANDS
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.table import OPERATIONS
from jupyter_pty.system import console

# What people try first, from other programs.
_SYNONYMS = {
    **dict.fromkeys(["ls", "terminals", "sessions"], "list"),
    **dict.fromkeys(["log", "logs", "tail", "cat", "output"], "read"),
    **dict.fromkeys(["ps", "top"], "jobs"),
    **dict.fromkeys(["rm", "remove"], "delete"),
    **dict.fromkeys(["stop", "interrupt", "cancel"], "signal"),
    **dict.fromkeys(["grep", "find"], "search"),
    **dict.fromkeys(["open", "connect", "resume", "shell"], "attach"),
    "exec": "run",
    "create": "new",
    "rename": "configure",
    "send-keys": "send",
}
_AHEAD_OF_THE_TERMINAL = {"wait": "pattern", "send": "text", "signal": "signal"}


def unknown_subcommand(name: str, words: list[str]) -> PtyError:
    import difflib
    import shutil

    meanings = {each: each for each in SUBCOMMANDS} | _SYNONYMS
    meanings |= {each.name: each.subcommand for each in OPERATIONS.values()}
    near = difflib.get_close_matches(name, meanings, n=1, cutoff=0.7)
    near = near or [each for each in SUBCOMMANDS if each.startswith(name)]
    if name not in meanings and shutil.which(name):
        advice = f"To run that program: jupyter pty run {name[:80]}{' ...' * bool(words)}"
    elif near:
        advice = f"Did you mean {meanings[near[0]]!r}? --help lists them."
    else:
        advice = "--help lists them."
    return PtyError("invalid", f"There is no subcommand {name[:80]!r}. {advice}")


def point_out_misplaced_terminal(subcommand: str, invocation: Invocation) -> None:
    """`read train` means that terminal, but `wait train` waits for the text."""
    parameter = _AHEAD_OF_THE_TERMINAL.get(subcommand, "")
    if parameter in invocation.arguments and console.is_tty(0):
        word = invocation.arguments[parameter]
        names = {each.name for each in invocation.client.list_terminals(state="running")}
        if word in names and invocation.arguments.get("terminal") not in names:
            tell(f"{word!r} is taken as the {parameter}. To mean that terminal, put -t before it.")
