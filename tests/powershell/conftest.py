"""PowerShell starts slowly, so a file's tests share one where they can."""

import pytest

from jupyter_pty import Client
from tests.support.shells import Shell


@pytest.fixture(scope="module", autouse=True)
def offline():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
        patch.setenv("POWERSHELL_UPDATECHECK", "Off")
        yield


@pytest.fixture(scope="module")
def shared(offline, shared_host, tmp_path_factory):
    with Client() as client:
        shell = Shell(client, "pwsh")
        shell.start(env={"HOME": str(tmp_path_factory.mktemp("home"))})
        yield shell
        client.delete_terminal(shell.name)


@pytest.fixture
def pwsh(shared, tmp_path):
    """Not for a file that uses `client`, which deletes every terminal."""
    assert shared.result(f"cd '{tmp_path}'") == ("", 0)
    return shared


@pytest.fixture
def shell(client, home):
    return Shell(client, "pwsh")


@pytest.fixture
def profile(home):
    (home / ".config/powershell").mkdir()
    return home / ".config/powershell/profile.ps1"
