"""Comparing paths as text."""

import os


def is_within(path: str, folder_or_itself: str) -> bool:
    """On Windows, whatever the case and the slashes."""
    folder = os.path.normcase(folder_or_itself).rstrip(os.sep)
    return (os.path.normcase(path) + os.sep).startswith(folder + os.sep)
