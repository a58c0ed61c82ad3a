"""From a command line to its subcommand, and from any failure to one line and a status."""

import contextlib
import io
import itertools
import os
import sys

from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, tell, tell_steps, write_json
from jupyter_pty.cli.parsing import check_required, parse_words
from jupyter_pty.cli.slips import point_out_misplaced_terminal, unknown_subcommand
from jupyter_pty.cli.subcommand import COMMON, GROUPS
from jupyter_pty.cli.subcommands.overview import overview
from jupyter_pty.cli.table import SUBCOMMANDS
from jupyter_pty.client.places import Place
from jupyter_pty.client.shells import shell_for, shells_of
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.spelling import with_option_named
from jupyter_pty.term.quoting import Words

_AS_SUBCOMMAND = {"--version": "version", "-V": "version", "--skill": "skill"}


def dispatch(argv: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return _report_failure(argv)
    except KeyboardInterrupt:
        return statuses.INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return statuses.BROKEN_PIPE


def _report_failure(argv: list[str]) -> int:
    name, words = _split(argv)
    # Until the words have been parsed, this is the best that is known.
    as_json = "--json" in itertools.takewhile("--".__ne__, words)
    url = os.environ.get("JUPYTER_PTY_URL") or None
    try:
        invocation = _read(name, words)
        if invocation is None:
            return 0
        as_json, url = invocation.json, invocation.url
        point_out_misplaced_terminal(name, invocation)
        _quote_for_its_shell(name, invocation)
        return (SUBCOMMANDS[name].action if name else overview)(invocation)
    except BrokenPipeError:
        raise
    except Exception as cause:
        error = cause if isinstance(cause, PtyError) else _unexpected(cause)
    tell(with_option_named(error))
    tell_steps(error.steps, url)
    try:
        if as_json:
            write_json(error.to_json())
        sys.stdout.flush()
    except OSError:
        _discard_output()
    if name in ("run", "wait", "wait-jobs"):
        return statuses.NO_RESULT
    return statuses.BAD_USAGE if error.code == "invalid" else statuses.FAILED


def _split(argv: list[str]) -> tuple[str, list[str]]:
    """The subcommand, such as `host stop`, and the words before and after it."""
    name, options = "", []
    rest = iter(argv)
    for each in rest:
        each = _AS_SUBCOMMAND.get(each, each)
        if each.startswith("-"):
            options += [each, *itertools.islice(rest, int(each in ("--url", "--token")))]
        elif (name := f"{name} {each}".strip()) not in GROUPS:
            break
    return name, [*options, *rest]


def _read(name: str, words: list[str]) -> Invocation | None:
    """None if all that was asked for is help, or a shell's completions."""
    if name == "__complete":
        from jupyter_pty.cli.completion import complete

        complete(words, SUBCOMMANDS)
        return None
    if name == "help":
        topic = _split(words)[0]
        if topic not in ("", "all", "help", *GROUPS, *SUBCOMMANDS):
            raise unknown_subcommand(topic, [])
        _print_help(topic)
        return None
    if name not in ("", *GROUPS, *SUBCOMMANDS):
        raise unknown_subcommand(name, words)
    own = SUBCOMMANDS[name].parameters if name in SUBCOMMANDS else {}
    arguments = parse_words(
        name or "The command", {**own, **COMMON}, words, takes_vector=name == "start"
    )
    if name in GROUPS or arguments.pop("help", False):
        _print_help(name)
        return None
    check_required(name, own, arguments)
    return Invocation(
        json=arguments.pop("json", False),
        url=arguments.pop("url", os.environ.get("JUPYTER_PTY_URL")) or None,
        token=arguments.pop("token", os.environ.get("JUPYTER_PTY_TOKEN")) or None,
        arguments=arguments,
    )


def _quote_for_its_shell(name: str, invocation: Invocation) -> None:
    """Most words read alike in every shell, and then there is no need to ask."""
    arguments = invocation.arguments
    command = arguments.get("command")
    if not isinstance(command, Words) or set(command.in_shell.values()) == {command}:
        return
    if name == "broadcast":
        shells = shells_of(
            invocation.client, arguments.get("terminals"), arguments.get("workspace")
        )
    elif name in ("run", "start"):
        client, place = invocation.client, Place(*map(arguments.get, Place._fields))
        terminal = arguments.get("terminal", client.caller.terminal if name == "run" else None)
        shells = {shell_for(client, terminal, place, is_remote=bool(invocation.url))}
    else:
        return
    text, *others = {command.in_shell.get(shell, command) for shell in shells} or {command}
    if others:
        raise PtyError(
            "invalid",
            f"The shells {', '.join(sorted(shells))} quote differently. Give the command as one "
            "argument that all of them can read, or broadcast to each kind in turn.",
        )
    arguments["command"] = text


def _print_help(topic: str) -> None:
    from jupyter_pty.cli.help import print_help

    print_help(topic, SUBCOMMANDS)


def _unexpected(error: Exception) -> PtyError:
    return PtyError("unavailable", f"{type(error).__name__}: {error}")


def _discard_output() -> None:
    """Otherwise Python prints another error when it flushes stdout at exit."""
    with contextlib.suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
