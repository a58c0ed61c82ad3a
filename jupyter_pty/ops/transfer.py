"""Exporting, importing and replaying terminals."""

from jupyter_pty.ops.operation import Operation

TABLE: tuple[Operation, ...] = ()
