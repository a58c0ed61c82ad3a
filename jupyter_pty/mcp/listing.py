"""The default list of tools. A model is sent it at every turn, so it has only what most tasks need.

The arguments that it leaves out work all the same, and `--tools all` lists them.
"""

from typing import NamedTuple


class Brief(NamedTuple):
    description: str
    arguments: dict[str, str]
    """An empty help is for a name that says it all, or that `run_command` explains."""


BRIEFS = {
    "run_command": Brief(
        "Run a command in a persistent shell: folder and variables last. Gives output and exit "
        "code. Returns early if it asks for input. A timeout stops nothing.",
        {
            "command": "",
            "terminal": "Any name; made if new. Default: your own. Give a server its own.",
            "cwd": "For this command only.",
            "until": "Return once the output has this text, such as Listening.",
            "regex": "",
            "timeout": "Seconds to wait: default 30, at most 55.",
            "max_chars": "Of output; default 8000.",
        },
    ),
    "send_input": Brief(
        "Type into a running program (prompt, REPL, editor) and get what follows.",
        {
            "text": "Enter is added, except with keys or in a full-screen program.",
            "keys": 'Such as ["Down","Enter"], ["C-c"], or mixed with text: '
            '["iHello<Escape>:wq<Enter>"].',
            "enter": "",
            "terminal": "",
            "timeout": "Default 2.",
        },
    ),
    "wait_for_output": Brief(
        "Wait until your command ends, asks for input or prints a pattern. Gives new output.",
        {
            "pattern": "",
            "regex": "",
            "terminal": "",
            "command_id": "",
            "until": "Wait for this instead.",
            "timeout": "",
        },
    ),
    "wait_for_jobs": Brief(
        "Wait for all or any of several commands.",
        {"terminals": "", "command_ids": "", "until": "", "timeout": ""},
    ),
    "list_jobs": Brief("Running and lately ended jobs, with progress and usage.", {"terminal": ""}),
    "send_signal": Brief(
        "Signal the running command and get the effect.",
        {"signal": "INT (default), TERM, KILL...", "terminal": ""},
    ),
    "read_output": Brief(
        "Read stored output. Default: its end.",
        {
            "terminal": "",
            "command_id": "",
            "since": "Page on from after this line.",
            "head": "Lines.",
            "tail": "Lines.",
            "offset": "As a reply gives it.",
        },
    ),
    "read_screen": Brief(
        "Show a terminal's screen.", {"terminal": "", "format": "ansi shows what is highlighted."}
    ),
    "search_output": Brief(
        "Search all that terminals ever printed, this project's first.",
        {
            "query": "",
            "regex": "",
            "ignore_case": "",
            "terminal": "",
            "command_id": "",
            "context": "Lines around each hit.",
            "page": "As a reply gives it.",
        },
    ),
    "list_commands": Brief(
        "Commands that people and agents ran, with exit codes.",
        {"terminal": "", "query": "", "failed": "", "limit": ""},
    ),
    "list_terminals": Brief("Terminals and what they run.", {"state": ""}),
    "create_terminal": Brief(
        "Only for these options: run_command makes terminals itself.",
        {"name": "", "cwd": "", "shell": "", "sandbox": "A host or container set up by the user."},
    ),
    "kill_terminal": Brief("End a terminal and its processes. History stays.", {"terminal": ""}),
}
