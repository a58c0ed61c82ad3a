"""The terminal at which a person sits: a tty, or on Windows a console. Its bytes are UTF-8."""

import sys

if sys.platform == "win32":
    from jupyter_pty.system.windows import console as _native
else:
    from jupyter_pty.system.posix import console as _native

prepare_streams = _native.prepare_streams
is_tty = _native.is_tty
has_keyboard = _native.has_keyboard
"""Whether a person can type to us."""
raw = _native.raw
"""Every key comes to us as it is typed, and output is shown as it is."""
without_echo = _native.without_echo
has_input = _native.has_input
read = _native.read
"""Keys, or outside `raw` a line. Nothing, at the end of the input."""
write = _native.write
watching = _native.watching
"""Have the running loop told of keys and of new sizes. No keys at all mean that it should leave."""
