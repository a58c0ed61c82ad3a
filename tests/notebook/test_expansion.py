"""Python's values in commands and options, and the kernel's folder and variables in the shell."""

import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from jupyter_pty.errors import PtyError
from jupyter_pty.notebook.expansion import expand_command
from tests.notebook.test_variables import AWKWARD, SHELLS
from tests.support.needs import program

VALUES = {
    "x": "a b",
    "lr": 0.0003,
    "out": Path("/o"),
    "args": SimpleNamespace(n=5),
    "xs": ["p", "q r"],
}


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("value", [AWKWARD, "", "'", "end\\", "a=b c", "#", "{x} $x"])
def test_a_value_arrives_whole_in_any_quotes(shell, value, tmp_path):
    command = """# it's\nprintf '<%s>' {x} $x "$(true) {x}" '{x}' "it's $x"'"{x}' a{x}"""
    text = expand_command(command, {"x": value})
    printed = subprocess.check_output([program(shell), "-c", text], cwd=tmp_path).decode()
    assert printed == f"""<{value}><{value}>< {value}><{value}><it's {value}"{value}><a{value}>"""


@pytest.mark.parametrize(
    ("command", "value", "printed"),
    [
        ('echo "$${x}"', "(echo run)", "$(echo run)"),
        ('A=a; echo "$A{x}" $A{x}', "b", "ab ab"),
        ("echo {x}>f; cat f", 2, "2"),
        ("echo {a,{x}}", "b,c", "a b,c"),
        ("{x} true || echo no program", "A=1", "no program"),
        ("for x in {x}.txt; do echo $x; done; x=b; echo ${x}", "a", "a.txt\nb"),
        ("echo x=$x; x=$x true; echo $x {x!r}", "a", "x=a\na a"),
    ],
)
def test_a_value_joins_no_syntax_beside_it(command, value, printed, tmp_path):
    text = expand_command(command, {"x": value})
    assert subprocess.check_output(["bash", "-c", text], cwd=tmp_path, text=True)[:-1] == printed


@pytest.mark.parametrize(
    ("command", "expanded"),
    [
        (
            "t --lr {lr:.0e} {lr * 10:.3f} $out/ckpt $args.n $out.txt",
            "t --lr 3e-04 0.003 /o/ckpt 5 /o.txt",
        ),
        ('wc {xs} {xs[1:]} "$xs"', "wc p 'q r' 'q r' \"p q r\""),
        (
            "echo $HOME {x} ${x}y ${x:-z} \\$x '$x' $$x $$ {{x}}",
            "echo $HOME 'a b' 'a b'y ${x:-z} \\$x '$x' $x $$ {x}",
        ),
        ("awk '{print}' {a,b} {1..3} {} '{\"a\":{\"b\":1}}'", None),
        ("cat <<END\n{lr}\nEND", "cat <<END\n0.0003\nEND"),
    ],
)
def test_what_is_pythons_and_what_is_the_shells(command, expanded):
    assert expand_command(command, VALUES) == (expanded or command)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("echo {typo}", "no variable 'typo'"),
        ("echo {args.m}", "AttributeError"),
        *(
            (each, "Pass it with --var")
            for each in (
                "cat <<E\n{x}\nE",
                "ls # {x}",
                "echo `ls {x}`",
                "echo $(({x}))",
                'a "$(b {x})"',
            )
        ),
    ],
)
def test_what_cannot_be_put_in_is_refused(command, message):
    with pytest.raises(PtyError, match=message):
        expand_command(command, VALUES)


def test_values_reach_commands_and_options_and_a_forgotten_expand_is_pointed_out(kernel, client):
    kernel.run("out, lr, name, f, own = 'my runs', 0.1, 'job 1', 'python', 'python'")
    kernel.run(
        "r = %pty run -t {name} --max-chars {len(name) * 10} --expand echo $out/ckpt; seq 99"
    )
    assert kernel.value("(r.terminal, r.lines[0], len(r.lines))") == ("job 1", "my runs/ckpt", 100)
    assert kernel.run("%pty read {name} --command-id $r.command_id --tail 1").text.startswith(
        "99\n"
    )
    assert kernel.run("%pty search '{name}'").text == "No matches.\n"
    assert "no variable 'nam'" in kernel.fail("%pty run -t {nam} true").error["evalue"]
    assert "is empty" in kernel.fail("names = []\n%pty kill {names}").error["evalue"]
    kernel.run('r = %pty run -t "{name} $lr" true')
    assert kernel.value("r.terminal") == "job 1 0.1"

    kernel.run("%pty run own=shell")
    warning, output = kernel.run("%pty run echo out=$out/ckpt lr={lr} $own").outputs
    assert "Python's $out, {lr}. " in warning["text"] and "--expand" in warning["text"]
    assert output["data"]["text/plain"] == "out=/ckpt lr={lr} shell\n"
    cell = kernel.run("%pty run --var lr for f in a; do echo $f $lr $own '$out'; done")
    assert cell.text == "a 0.1 shell $out\n"


def test_a_background_job_has_the_lines_that_came_after_its_start(kernel, gate):
    kernel.run(f"job = %pty run --background {gate.command}; echo late")
    gate.open()
    assert kernel.value("job.wait() and job.lines") == ["late"]


@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_the_terminal_follows_cd_and_env(kernel, client, tmp_path, shell):
    def seen(options=""):
        kernel.run(f"r = %pty run {options} echo $PWD $A $B; printenv PATH")
        place, path = kernel.value("r.wait().lines")
        return place, path.split(":")[:2]

    (tmp_path / "a b").mkdir()
    kernel.run(f"%pty new {kernel.terminal} --shell {program(shell)}")
    kernel.run('%pty run export B=own PATH="/venv:$PATH"\nimport os; path = os.environ["PATH"]')
    try:
        kernel.run(f"%cd -q '{tmp_path}/a b'\n%env A=hush\n%env PATH=/new:{{path}}")
        assert seen() == (f"{tmp_path}/a b hush own", ["/new", "/venv"])
        assert not client.list_commands(query="hush")
        kernel.run("%pty run cd /usr\ndel os.environ['A']")
        assert seen()[0] == "/usr own"
        kernel.run("%cd -q .\n%env A=2")
        assert seen()[0] == f"{tmp_path}/a b 2 own"
        kernel.run("%pty run exit")
        assert seen()[0] == f"{tmp_path}/a b 2"
        kernel.run("%pty run --timeout 0 sleep 99\n%env A=3\n%cd -q /usr")
        assert seen("--background")[0] == "/usr 3"
    finally:
        kernel.run(f"%cd -q {kernel.folder}\nos.environ['PATH'] = path; os.environ.pop('A', 0)")
