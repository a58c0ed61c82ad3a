"""A notebook whose shell is PowerShell."""

from jupyter_pty.notebook import variables
from jupyter_pty.notebook.kernel import KernelClient
from tests.notebook.kernels import Kernel
from tests.powershell.test_running import AWKWARD, PRINT
from tests.support import needs


def test_values_folder_and_environment_follow(client, home, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELL", needs.program("pwsh"))
    (tmp_path / "a [b]").mkdir()
    with Kernel(tmp_path.resolve(), "study.ipynb") as kernel:
        kernel.run(f"x, items, host, raw = 'hush' + {AWKWARD!r}, ['a b', 4], 'h', b'\\xff'")
        assert kernel.run(f"%pty run --expand {PRINT} {{items}}").text == "<a b><4>"
        assert "does not know Python's $items" in kernel.run("%pty run echo $items").text
        printed = kernel.run(f"%pty run --var x --var items {PRINT} $x $env:x $items").text
        assert printed == f"<hush{AWKWARD}>" * 2 + "<a b><4>"
        assert not client.list_commands(query="hush")
        for name, cause in (("host", "read-only"), ("raw", "only text")):
            code = f"try:\n    %pty run --var {name} true\nexcept Exception as e:\n    print(e)"
            assert cause in kernel.run(code).text

        kernel.run("import os; os.chdir('a [b]')\n%env K=it's\n%pty shell on")
        code = 'lines = !"$pwd"; $env:K; $n = 5\nprint(lines)'
        assert kernel.run(code).text == f"""['{tmp_path}/a [b]', "it's"]\n"""
        job = "job = %pty run --background $n + 1\nprint(job.wait().output)"
        assert kernel.run(job).text.endswith("6\n\n")


def test_values_reach_a_shell_that_cannot_see_our_files(shell, monkeypatch):
    monkeypatch.setattr(variables, "shares_files", lambda *_: False)
    variables.assign(KernelClient(), shell.status(), {"x": f"hush{AWKWARD}".encode()})
    assert "hush" not in shell.transcript()
    assert shell.result(f"{PRINT} $x") == (f"<hush{AWKWARD}>", 0)
