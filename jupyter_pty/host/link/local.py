"""A program on this machine, which the host looks at by itself."""

import sys

if sys.platform == "win32":
    from jupyter_pty.host.link.windows.child import WindowsChild as LocalChild
else:
    from jupyter_pty.host.link.posix import PosixChild as LocalChild

__all__ = ["LocalChild"]
