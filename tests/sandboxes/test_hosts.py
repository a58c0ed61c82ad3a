"""From a host in ~/.ssh/config to a sandbox that has been tested."""

import getpass
import platform

import pytest

from jupyter_pty import PtyError
from jupyter_pty.cli import main


def test_the_hosts_of_a_configuration(make_sandbox, home, capfd):
    folder = home / ".ssh"
    (folder / "more").mkdir(parents=True)
    (folder / "config").write_text(
        "Include more/* ~/elsewhere absent\n"
        'Host gpu1 "gpu2" gpu* !gpu3 # gpu4\n  HostName node.invalid\n'
        "#Host old\n\thost=login gpu1\nHost *\nMatch host other\n"
    )
    (folder / "more/a").write_text("Host lab\nInclude config\n")
    (home / "elsewhere").write_text("Host cloud\n")
    assert main(["new-sandbox", "gpu2"]) == 0
    capfd.readouterr()
    assert main(["ssh-hosts"]) == 0
    assert capfd.readouterr().out == "lab\t\ncloud\t\ngpu1\t\ngpu2\tgpu2\nlogin\t\n"
    assert main(["__complete", "new-sandbox", "lo"]) == 0
    assert "login" in capfd.readouterr().out


def test_a_name_alone_makes_a_sandbox_that_can_be_tested(client, make_sandbox, sshd, tmp_path):
    (tmp_path / "config").write_text("Host gpu1\n  HostName 127.0.0.1\n")
    client.create_sandbox("gpu1", options=[*sshd.options(), "-F", str(tmp_path / "config")])
    trial = client.test_sandbox("gpu1")
    assert (trial.problem, trial.machine, trial.user) == (None, platform.node(), getpass.getuser())
    assert trial.system == f"{platform.system()} {platform.machine()}"
    assert trial.shell.endswith("sh -l")
    assert not client.list_terminals().terminals
    with pytest.raises(PtyError, match="no sandbox 'gpu2'"):
        client.test_sandbox("gpu2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"key": "host"}, "Permission denied"), ({"known": "unknown"}, "continue connecting")],
)
def test_a_test_says_why_it_failed(client, make_sandbox, sshd, capfd, options, cause):
    make_sandbox("ssh", options=sshd.options(**options))
    assert main(["test-sandbox", "box"]) == 1
    assert cause in capfd.readouterr().out
    assert not client.list_terminals().terminals
