import pytest

from tests.support import needs
from tests.support.hosts import eventually

SETUP = {
    "bash": 'eval "$(jupyter-pty completion bash)"',
    "zsh": 'autoload -U compinit; compinit -u -D; eval "$(jupyter-pty completion zsh)"',
    "fish": "jupyter-pty completion fish | source",
}


@pytest.mark.parametrize("shell", SETUP)
def test_tab_completes_words_options_and_names(client, shell):
    client.create_terminal("training-run", program="cat")
    client.create_terminal("t", shell=needs.program(shell))
    assert client.run_command(SETUP[shell], "t").exit_code == 0
    for typed, completed in [
        ("jupyter-pty sear", "jupyter-pty search"),
        ("jupyter pty attach --read-o", "jupyter pty attach --read-only"),
        ("jupyter pty run -t trai", "jupyter pty run -t training-run"),
    ]:
        client.send_input(typed, "t", keys=["Tab"], timeout=0)
        eventually(lambda completed=completed: completed in client.read_screen("t").text)
        client.send_input(terminal="t", keys=["C-u"], timeout=0)


def test_tab_starts_no_host(cli, own_host):
    assert cli("__complete", "status", "")[0] == 0
    assert not own_host.exists()
