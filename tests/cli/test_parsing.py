import shlex

import pytest

from jupyter_pty import PtyError
from jupyter_pty.cli.parsing import parse_call
from jupyter_pty.cli.subcommand import COMMON
from jupyter_pty.cli.table import SUBCOMMANDS
from jupyter_pty.ops.table import OPERATIONS

BY_SUBCOMMAND = {operation.subcommand: operation for operation in OPERATIONS.values()}


def parse(line):
    subcommand, *words = shlex.split(line)
    return parse_call(BY_SUBCOMMAND[subcommand], words)


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("list", {}),
        ("run -t a ls -t b --timeout 1 --", {"terminal": "a", "command": "ls -t b --timeout 1 --"}),
        ("run --timeout=1.5 -- --odd  'a  b'", {"timeout": 1.5, "command": "--odd 'a  b'"}),
        ("run --command ls --max_chars 5", {"command": "ls", "max_chars": 5}),
        ("read 12 --max-chars 5 --raw", {"terminal": "12", "max_chars": 5, "raw": True}),
        ("send --text a b", {"text": "a", "terminal": "b"}),
        ("send '' --no-enter", {"text": "", "enter": False}),
        ("send --keys Escape --keys -", {"keys": ["Escape", "-"]}),
        ("new --env A=b=c --env D=", {"env": {"A": "b=c", "D": ""}}),
        ("search -i -- --help", {"ignore_case": True, "query": "--help"}),
        ("search --query -x", {"query": "-x"}),
        ("history --failed=no --source agent", {"failed": False, "source": "agent"}),
    ],
)
def test_words_become_arguments(line, arguments):
    assert parse(line) == arguments


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run", "needs COMMAND"),
        ("delete", "needs TERMINAL"),
        ("run --timeot 3 ls", "Did you mean --timeout?"),
        ("run --command a b", "given twice"),
        ("read -t a -t b", "--terminal is given twice"),
        ("read --tail", "--tail needs a value"),
        ("read --tail 1.5", "a whole number, not '1.5'"),
        ("read --no-tail", "no option '--no-tail'"),
        ("wait --timeout nan", "a number, not 'nan'"),
        ("wait --until soon", "one of finished"),
        ("wait --regex=maybe", "true or false"),
        ("new --env A", "NAME=VALUE"),
        ("search two words", "no use for 'words'"),
        ("signal -9", "goes after '--'"),
    ],
)
def test_a_fault_is_named(line, cause):
    with pytest.raises(PtyError) as refusal:
        parse(line)
    assert refusal.value.code == "invalid"
    assert cause in refusal.value.message


def test_no_subcommand_or_option_hides_another():
    for operation in OPERATIONS.values():
        own = {"address" if name == "url" else name for name in operation.parameters}
        assert SUBCOMMANDS[operation.subcommand].parameters.keys() >= own
    for subcommand in SUBCOMMANDS.values():
        assert subcommand.parameters.keys().isdisjoint(COMMON)
