"""Limits that suit MCP clients, which give up on a call at 60 s and cut a reply at about 10 KB."""

DEFAULT_TIMEOUT: float = 30
LONGEST_TIMEOUT: float = 55
GRACE: float = 3
"""Seconds past the longest timeout after which the host is no longer awaited."""
PROGRESS_EVERY: float = 2

REPLY_BYTES = 10_000
