"""Watches: patterns that are matched against lines as they appear.

`registry` keeps them. Each terminal has a `lookout`, which takes the `echoes` out of its lines,
passes them through a `sieve` of all its patterns at once, and hands the matches to its `reports`.
"""

from jupyter_pty.host.watches.registry import Watches

__all__ = ["Watches"]
