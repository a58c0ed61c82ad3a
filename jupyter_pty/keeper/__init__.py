"""The keeper: the parent of every shell, and the holder of every PTY.

Jobs live for as long as it does, so it parses no output and changes as rarely as possible.
A running keeper serves hosts of later versions: requests may be added, never changed.
"""
