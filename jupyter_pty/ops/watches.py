"""Watching output for patterns."""

from jupyter_pty.ops.operation import Operation

TABLE: tuple[Operation, ...] = ()
