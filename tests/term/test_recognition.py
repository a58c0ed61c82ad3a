"""What is ruled out as a nested shell before a key is typed."""

import pytest

from jupyter_pty.term.shell.recognition import Foreground, leaves, may_be_prompt

PLAIN = ["$ ", "/ # ", "bash-4.2# ", "[me@login1 ~]$ ", "(base) root@3f2a:/app# "]
WITH_EDITOR = ["gpu1% ", "➜  app git:(main) ", "❯ ", "me@far ~> ", "Apptainer> ", "[nix-shell:~]$ "]
NEVER = [
    *(">>> ", "... ", "In [1]: ", "(Pdb) ", "irb(main):001> ", "sqlite> ", "MariaDB [db]> "),
    *("db=# ", "db=> ", "db(# ", "db=*# ", "router> ", "> ", "dquote> ", "  "),
    *("me@far's password: ", "Update? [Y/n] ", "Go on (yes/no/[fingerprint])? "),
]
NOT_WITHOUT_EDITOR = ["router# ", "sw1(config)# ", "#### ", "copying 50% "]


def test_prompts():
    def passing(has_line_editor):
        texts = PLAIN + WITH_EDITOR + NEVER + NOT_WITHOUT_EDITOR * (not has_line_editor)
        return [text for text in texts if may_be_prompt(text, has_line_editor=has_line_editor)]

    assert passing(True) == PLAIN + WITH_EDITOR
    assert passing(False) == [*PLAIN, "[nix-shell:~]$ "]


@pytest.mark.parametrize(
    ("argv", "raw_output", "is_untouched", "expected"),
    [
        ("bash --rcfile /tmp/nix-shell/rc", False, True, "bash"),
        ("bash menu.sh", False, True, ""),
        ("pgcli db", False, True, ""),
        ("srun --pty bash", False, True, "bash zsh fish"),
        ("docker exec -it C sh", True, True, "bash zsh fish sh"),
        ("docker exec -it C sh", True, False, "bash zsh fish"),
    ],
)
def test_programs(argv, raw_output, is_untouched, expected):
    facts = {"is_shell_itself": False, "is_untouched": is_untouched}
    found = Foreground(argv.split(), True, False, raw_output, **facts)
    assert [each.name for each in found.candidates()] == expected.split()


def test_only_a_last_unconditional_exit_is_meant_to_leave():
    assert all(map(leaves, ["exit", "make; exit $?", "make\nlogout\n", "exec zsh -l"]))
    assert not any(map(leaves, ["make || exit 1", "exit\nmake", "echo exit", "exec >log"]))
