"""Limits that suit MCP clients, which give up on a call at 60 s and cut a reply at about 10 KB."""

DEFAULT_TIMEOUT: float = 30
LONGEST_TIMEOUT: float = 55
GRACE: float = 3
"""Seconds past the longest timeout after which the host is no longer awaited."""
PROGRESS_EVERY: float = 2

REPLY_BYTES = 10_000
LARGEST_REPLY = 39_000
"""Whatever `max_chars` is: Gemini CLI cuts at 40,000 characters, and Claude Code not far above."""
MOST_CHARS = 36_000
MOST_LINES = 1950
"""opencode cuts at 2,000."""
