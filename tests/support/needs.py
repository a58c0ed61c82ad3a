"""What a test needs from the machine. Without it the test skips, but fails in Linux's CI."""

import os
import shutil
import sys
from pathlib import Path

import pytest

LIKE_MACOS = bool(os.environ.get("LIKE_MACOS"))
"""`make test-like-macos` sets it, and `startup/like_macos.py` then hides what only Linux has."""
HAS_LINUX = sys.platform == "linux" and not LIKE_MACOS


def missing(reason):
    if os.environ.get("CI") == "true" and sys.platform == "linux":
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    """The path of a program that the test cannot do without."""
    if (name, sys.platform) == ("bash4.4", "darwin"):
        return "/bin/bash"  # It stands for the oldest bash, and Apple's is 3.2.
    return shutil.which(name) or missing(f"{name} is not installed")


def outside_data(folder):
    """A folder of the test data that is kept outside the project."""
    root = os.environ.get("JUPYTER_PTY_TEST_DATA")
    if not root:
        pytest.skip("JUPYTER_PTY_TEST_DATA does not name the outside test data")
    return Path(root) / folder
