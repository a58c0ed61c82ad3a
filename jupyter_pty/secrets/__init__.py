"""Telling secrets from other text, and hiding them. No I/O. See `docs/guide/security.md`."""

from jupyter_pty.secrets.variables import MASK, is_secret, masked, parted

__all__ = ["MASK", "is_secret", "masked", "parted"]
