"""Questions to the user's own language model. Nothing of them is stored or logged."""

from jupyter_pty.host.inspector.questions import Inspector

__all__ = ["Inspector"]
