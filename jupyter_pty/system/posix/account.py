"""The user that we run as, and folders that only it can open."""

import os
import sys
from pathlib import Path

assert sys.platform != "win32"


def is_own(path: Path) -> bool:
    return path.stat().st_uid == os.geteuid()


def is_trusted(entry: Path) -> bool:
    """Root's are let pass: a volume has its `lost+found`, and root needs no trick."""
    return entry.lstat().st_uid in (os.geteuid(), 0)


def close_to_others(folder: Path) -> None:
    folder.chmod(0o700)
