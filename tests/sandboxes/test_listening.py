"""In a sandbox too, listening is not asking."""

from tests.support.listeners import slower
from tests.support.shells import in_shells


@in_shells("bubblewrap", "ssh", "relay")
def test_builds_run_to_their_end_and_a_repl_is_awaited(shell):
    for name in ("read -t", "a subshell"):
        assert shell.result(slower(name)) == ("building ... trained\n", 3)
    asked = shell.run("/usr/bin/python3 -q")
    assert (asked.state, asked.listening) == ("waiting_input", False)
    outcome = shell.send("import time; time.sleep(1); 6*7", timeout=60)
    assert (outcome.state, "\n42\n" in outcome.output) == ("waiting_input", True)
