"""The hooks for Git Bash, in this system's bash and with a stand-in for MSYS2's `cygpath`."""

import os

from tests.support.shells import in_shells

CYGPATH = r"""#!/bin/sh
case $1 in
  -w*) printf %s "$3" | sed 's,:,;,g; s,^/,Z:/,; s,;/,;Z:/,g; s,/,\\,g' ;;
  -up) printf %s "$3" | sed 's,Z:,,g; s,;,:,g; s,\\,/,g' ;;
esac
"""


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


@in_shells("bash")
def test_folders_and_path_cross_in_the_form_of_each_side(shell, home):
    (tools := home / "tools").mkdir()
    (tools / "cygpath").write_text(CYGPATH)
    (tools / "cygpath").chmod(0o755)
    (folder := home / "a; b").mkdir()
    shell.start(env={"OSTYPE": "msys", "PATH": f"{tools}:{os.environ['PATH']}"})
    assert shell.result(f"cd '{folder}'; echo here; (exit 3)") == ("here\n", 3)
    assert shell.status().cwd == windows(folder)
    assert shell.run("pwd", cwd="..").output == f"{home}\n"
    assert shell.client.list_commands(shell.name).commands[0].cwd == windows(home)
    shell.run(f"PATH='{windows(tools)};Z:\\bin'")
    assert shell.result("echo $PATH") == (f"{tools}:/bin:/usr/bin\n", 0)
