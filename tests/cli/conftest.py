import subprocess

import pytest

from tests.cli.person import Person


@pytest.fixture
def start():
    """Start the real script, with pipes and no tty."""
    started = []

    def start(*words, **settings):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(["jupyter-pty", *words], text=True, **pipes | settings))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def cli(start):
    """Run it to its end, and give its status, stdout and stderr."""

    def cli(*words, **settings):
        process = start(*words, **settings)
        out, err = process.communicate()
        return process.returncode, out, err

    return cli


@pytest.fixture
def person():
    """Start a shell command on a real pty."""
    people = []

    def person(command, **size):
        people.append(Person(command, **size))
        return people[-1]

    yield person
    for each in people:
        each.child.close(force=True)
