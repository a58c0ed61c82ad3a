"""What a stream of terminal output means. Nothing here does I/O."""
