"""The keeper's terminals on Windows."""
