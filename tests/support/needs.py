"""What a test needs from the machine. Without it the test skips, except in CI, where it fails."""

import os
import shutil
from pathlib import Path

import pytest


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    """The path of a program that the test cannot do without."""
    return shutil.which(name) or missing(f"{name} is not installed")


def outside_data(folder):
    """A folder of the test data that is kept outside the project."""
    root = os.environ.get("JUPYTER_PTY_TEST_DATA")
    if not root:
        pytest.skip("JUPYTER_PTY_TEST_DATA does not name the outside test data")
    return Path(root) / folder
