"""Terminals as files, read and written with no host. See docs/reference/formats.md."""
