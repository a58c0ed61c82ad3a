"""What differs with this machine's system."""

import sys

if sys.platform == "win32":
    from jupyter_pty.host.link.far.login_stream import LoginStream as LoginTransport
    from jupyter_pty.host.link.windows import programs
    from jupyter_pty.host.link.windows.child import WindowsChild as LocalChild
else:
    from jupyter_pty.host.link import programs
    from jupyter_pty.host.link.far.login_tty import LoginTty as LoginTransport
    from jupyter_pty.host.link.posix import PosixChild as LocalChild

__all__ = ["LocalChild", "LoginTransport", "programs"]
