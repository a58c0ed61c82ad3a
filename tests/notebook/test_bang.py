"""`%pty shell on`, beside plain IPython in the same kernel."""

import pytest

from tests.notebook.kernels import LIVE, Kernel
from tests.support.hosts import eventually
from tests.support.needs import program

SETUP = """
from pathlib import Path
from types import SimpleNamespace
name, lr, files, args = 'data', 3e-4, ['a.txt', 'b c.txt'], SimpleNamespace(epochs=5)
Path('data').mkdir()
for each in files: Path('data', each).write_text('x\\ty  \\n\\nlast')
"""
LINES = [
    "ls data | wc -l",
    "echo {name} $name {lr * 2} $args.epochs {files[0]} {len(files)}",
    "echo '$name' '{name}' \"$name\" {{name}} $$UNSET end",
    "echo $HOME {name}",
    "cat data/a.txt",
    'cat "data/{files[1]}" | head -1',
    "awk '{{print $1}}' {name}/a.txt",
    "awk '{print $1}' data/a.txt",
    "find data -name 'a*' -exec basename {} \\;",
    'for f in data/*; do echo "$f"; done',
    "cd data && cat a.txt",
    "pwd",
    "X=1 sh -c 'echo $X; echo err >&2; exit 3'",
    "grep -c nothing data/a.txt",
    "false | echo piped",
    "python -c \"print('é' * 300)\"  # a remark",
    "echo 'a!b' \\\n  second",
    "true",
]
CAPTURED = ["ls data", "ls {name}/*.txt missing", "seq 30000", "printf 'a\\n\\n'"]
LONG_LINE = "x = !head -c 4300000 /dev/zero | tr '\\0' x\n[len(line) for line in x]"
THREADS = """
from concurrent.futures import ThreadPoolExecutor
def meet(me, other):
    x = !touch {me}; until test -e {other}; do sleep 0.01; done; rm {other}; echo {me}
    return x.s
list(ThreadPoolExecutor(2).map(meet, 'pq', 'qp'))
"""


@pytest.fixture
def notebook(kernel, tmp_path):
    kernel.run(f"%cd -q {tmp_path}\n{SETUP}")
    yield kernel
    kernel.run(f"%pty shell off\n%cd -q {kernel.folder}")


def test_real_lines_do_what_they_do_in_ipython(notebook, client):
    def results():
        found = {}
        for line in LINES:
            text = notebook.run(f"!{line}").text.replace("\r\n", "\n")
            code = notebook.value("_exit_code")
            found[line] = text.removesuffix(f"[exit code {code}]\n").rstrip("\n"), code
        for line in LINES + CAPTURED:
            assert notebook.run(f"x = !{line}").outputs == []
            found[f"x = {line}"] = notebook.value("(type(x).__name__, list(x))")
        local = (
            "def show(name):\n    !echo $name\n    x = !echo {name}\n    print(x.s)\nshow('local')"
        )
        found[local] = notebook.run(local).text.split()
        found["threads"] = notebook.run(THREADS).text
        found["one long line"] = notebook.run(LONG_LINE).text
        found["!!"] = notebook.run("!!ls {name}").text
        found["capture"] = (
            notebook.run("%%capture c\n!echo hi").text,
            notebook.value("c.stdout.split()"),
        )
        return found

    plain = results()
    assert not client.list_terminals()
    assert notebook.run("%pty shell on\n%pty shell on\n%pty shell").text == "on\n"
    assert results() == plain
    assert len(client.list_commands(limit=200)) >= 2 * len(LINES)


def test_state_lasts_questions_are_asked_and_magics_keep_their_own_shell(
    notebook, client, tmp_path
):
    notebook.run("%pty shell on\n!export K=7\n!cd $(echo data | cat) 2>&1 || exit")
    assert notebook.run("!echo $K $PWD").text == f"7 {tmp_path}/data\n"
    assert notebook.run("%alias show echo K=$$K\n%show").text.split() == ["K="]

    notebook.run(f"__vsc_ipynb_file__ = {str(notebook.folder / 'study.ipynb')!r}")
    cell = notebook.start("x = !read -rsp 'Password: ' p; echo; echo ${#p}")
    assert notebook.question() == {"prompt": "Password: ", "password": True}
    notebook.channels.input("hunter2")
    assert notebook.finish(cell).text == "" and LIVE not in cell.data
    assert notebook.value("x[-1]") == "7"
    assert notebook.run("%pty shell off\n!echo K=$K").text.split() == ["K="]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "dash"])
def test_a_captured_line_has_its_exit_code_and_no_alias(notebook, client, shell):
    notebook.run(f"%pty new {notebook.terminal} --shell {program(shell)}\n%pty shell on")
    if shell != "fish":  # Its aliases are functions.
        notebook.run("!alias ls='ls -a'")
    notebook.run("x = !ls data; sh -c 'exit 3'")
    assert notebook.value("list(x)") == ["a.txt", "b c.txt"]
    assert client.list_commands()[0].exit_code == 3


def test_a_line_outlives_its_kernel(client, tmp_path, gate):
    code = f"%pty shell on\nn = 7\n!K=$n\nx = !echo x >> starts; {gate.command}; echo $K"
    with Kernel(tmp_path, "a.ipynb") as kernel:
        kernel.start(code)
        eventually((tmp_path / "starts").exists)
        kernel.restart()
        cell = kernel.start(code)
        kernel.until(lambda: "Reattached" in cell.text)
        gate.open()
        kernel.finish(cell)
        assert kernel.value("list(x)") == ["7"]
    assert (tmp_path / "starts").read_text() == "x\n"
