"""Watches: patterns that are matched against lines as they appear.

`registry` keeps them. Each terminal has a `lookout`, which takes the `echoes` out of its lines and
gives the rest to a `sifter`, which finds the matches and hands them to `reports`.
"""

from jupyter_pty.host.watches.registry import Watches

__all__ = ["Watches"]
