"""`--var`, in each shell."""

import os
import shlex
import sys

import pytest

from tests.support.needs import program

AWKWARD = "'' it's \"q\" $(touch bad) `touch bad` \\ \\' !! * ~ {a,b} é\t\r\x1b\x01\n\n"
SHELLS = ["bash", "zsh", "fish", "dash"]


@pytest.mark.parametrize("shell", SHELLS)
def test_any_value_arrives_whole_and_is_not_recorded(kernel, client, tmp_path, shell):
    client.create_terminal("t", shell=program(shell))
    kernel.run(
        f"import pathlib\ntext, raw, empty = 'hush' + {AWKWARD!r}, b'\\xff', ''\n"
        "number, place, large = 1.5, pathlib.Path('/a b'), 'x' * 300_000"
    )
    names = ["text", "raw", "empty", "number", "place", "large"]
    options = " ".join(f"--var {name}" for name in names)
    words = " ".join(f'"${name}"' for name in names)
    kernel.run(f"%pty run -t t {options} printf '%s|' {words} > out; printenv place > exported")
    expected = f"hush{AWKWARD}|".encode() + b"\xff||1.5|/a b|" + b"x" * 300_000 + b"|"
    assert (tmp_path / "out").read_bytes() == expected
    assert (tmp_path / "exported").read_text() == "/a b\n"
    assert not (tmp_path / "bad").exists()
    assert not client.search_output("hush") and not client.list_commands(query="hush")
    assert not os.path.exists(shlex.split(client.list_commands()[1].command)[1])


@pytest.mark.parametrize("shell", SHELLS[:3])
def test_a_list_is_an_array(kernel, client, shell):
    client.create_terminal("t", shell=program(shell))
    items = "$items" if shell == "fish" else '"${items[@]}"'
    code = f"items = ['a b', '', \"it's\", 4]\n%pty run -t t --var items printf '<%s>' {items}"
    assert kernel.run(code).text == "<a b><><it's><4>"


def test_a_function_s_own_variable_is_found(kernel):
    code = "x = 'global'\ndef f(x):\n    %pty run --var x echo $x\nf('local')"
    assert kernel.run(code).text == "local\n"


@pytest.mark.parametrize(
    ("shell", "name", "value", "message"),
    [
        ("dash", "x", ["a"], "has no arrays"),
        ("bash", "x", "a\0b", "cannot hold a NUL"),
        ("bash", "UID", "0", "another name"),
        ("zsh", "path", "/data", "another name"),
        ("fish", "version", "2", "another name"),
    ],
)
def test_what_a_shell_cannot_take_is_refused(kernel, client, shell, name, value, message):
    client.create_terminal("t", shell=program(shell))
    cell = kernel.fail(f"{name} = {value!r}\n%pty run -t t --var {name} echo ran")
    assert message in cell.error["evalue"] and cell.text == ""
    assert os.path.dirname(sys.executable) in client.run_command("printenv PATH", "t").output
