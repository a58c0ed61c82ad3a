"""What a stream of terminal output means. Nothing here does I/O."""

CUT_MARK = "[line continues]"
"""Ends each part but the last of a line that is too long for the transcript."""
