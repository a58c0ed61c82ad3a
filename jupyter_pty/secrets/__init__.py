"""Telling secrets from other text, and hiding them. No I/O. `docs/secrets.md` has the rules."""

from jupyter_pty.secrets.variables import MASK, is_secret, masked

__all__ = ["MASK", "is_secret", "masked"]
