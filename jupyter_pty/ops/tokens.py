"""Tokens that let an agent in at the MCP address alone."""

from jupyter_pty.ops.operation import Operation

TABLE: tuple[Operation, ...] = ()
