"""A nested shell inside a sandbox."""

from tests.support import needs
from tests.support.shells import in_shells


@in_shells("bubblewrap", "ssh", "relay")
def test_a_shell_is_entered_asked_and_left(shell, tmp_path):
    for opener in needs.program("zsh"), f"{needs.program('script')} -q /dev/null -ec bash":
        assert shell.run(opener, timeout=60).at_shell_prompt
        outcome = shell.run("cd /usr; echo in; false")
        assert (outcome.output, outcome.exit_code, outcome.cwd) == ("in\n", 1, "/usr")
        assert shell.run("read x; echo hi $x", timeout=60).state == "waiting_input"
        assert shell.send("Ann", timeout=60).output == "Ann\nhi Ann\n"
        left = shell.run("exit 2")
        assert (left.exit_code, left.cwd) == (2, str(tmp_path / "project"))
