"""The link to a terminal of this machine, on Windows."""
