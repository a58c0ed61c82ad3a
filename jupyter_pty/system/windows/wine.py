"""Wine, under which the tests run, has a console of its own."""

import ctypes
import sys

assert sys.platform == "win32"

IS_WINE = hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
