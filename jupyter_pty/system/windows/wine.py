"""Wine, under which the tests run, has a console of its own."""

import ctypes
import sys

IS_WINE = sys.platform == "win32" and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
