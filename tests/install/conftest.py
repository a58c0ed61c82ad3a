"""Real installs from a registry, outside the checkout. `make test-install` runs these."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MACHINE = {name: value for name, value in os.environ.items() if not name.startswith("JUPYTER")}
"""Taken before the tests get a home of their own: installers need the machine's settings."""


@pytest.fixture(scope="session")
def installer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installer")

    def run(*argv, cwd=folder, **variables):
        done = subprocess.run(
            argv, cwd=cwd, env=MACHINE | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return run


@pytest.fixture(scope="session")
def repository(installer, tmp_path_factory):
    """The checkout's sources as they are now, committed, with nothing built."""
    folder = tmp_path_factory.mktemp("repository")
    listed = installer("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "All"]):
        installer("git", *arguments, cwd=folder, GIT_CONFIG_GLOBAL=os.devnull)
    return folder


@pytest.fixture(scope="session")
def wheel(installer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    installer(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def environment(installer, own_host, home, tmp_path, monkeypatch):
    """The `bin` of an empty environment, which takes the place of the tests' own on PATH."""
    folder = tmp_path / "environment"
    installer(sys.executable, "-m", "venv", "--without-pip", folder)
    path = os.environ["PATH"].replace(os.path.dirname(sys.executable), str(folder / "bin"))
    monkeypatch.setenv("PATH", path)
    return folder / "bin"
