"""Asking a language model about output."""

from jupyter_pty.ops.operation import Operation

TABLE: tuple[Operation, ...] = ()
