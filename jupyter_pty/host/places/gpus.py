"""What a bubblewrap sandbox needs of this machine to compute on its GPUs.

The drivers' libraries and their settings are in /usr, /opt, /etc and /sys, which every sandbox has.
"""

import contextlib
import subprocess
from pathlib import Path

from jupyter_pty.errors import PtyError

DEVICES = Path("/dev")
# Of /dev/dri only the render nodes, since the others drive the screens. dxg is WSL's.
_PATTERNS = ("nvidia*", "dri/renderD*", "kfd", "dxg")
_NIXOS_LIBRARIES = "/run/opengl-driver"
_LOAD_TIMEOUT = 5


def mounts() -> dict[str, list[str]]:
    """bubblewrap's arguments, by the path inside."""
    if (DEVICES / "nvidiactl").exists() and not (DEVICES / "nvidia-uvm").exists():
        # CUDA would have this setuid program make its device at first use, which it cannot inside.
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            load = ["nvidia-modprobe", "-u", "-c=0"]
            subprocess.run(load, capture_output=True, timeout=_LOAD_TIMEOUT)
    found = [path for pattern in _PATTERNS for path in DEVICES.glob(pattern)]
    if not found:
        raise PtyError(
            "invalid",
            "The sandbox asks for GPUs, but this machine shows none in /dev. Load their driver, "
            "as `nvidia-smi` does, or use a sandbox without GPUs.",
        )
    devices = {f"/dev/{path.relative_to(DEVICES)}": ["--dev-bind", str(path)] for path in found}
    return devices | {_NIXOS_LIBRARIES: ["--ro-bind-try", _NIXOS_LIBRARIES]}
