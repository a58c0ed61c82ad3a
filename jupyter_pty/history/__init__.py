"""Everything that terminals have printed and run, in one searchable SQLite file."""

from jupyter_pty.history.patterns import Pattern
from jupyter_pty.history.recording import Chunk
from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.history.search import Hit
from jupyter_pty.history.store import History
from jupyter_pty.history.terminals import Extent

__all__ = ["Chunk", "CommandRecord", "Extent", "History", "Hit", "Pattern", "TerminalRecord"]
