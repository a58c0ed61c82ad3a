"""Calls to this machine's host, over its Unix socket."""
