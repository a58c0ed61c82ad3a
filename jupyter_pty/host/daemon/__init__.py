"""The host as a process: its start and exit, and its socket's handlers."""
