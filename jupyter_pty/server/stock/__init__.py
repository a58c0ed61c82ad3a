"""Jupyter's own terminal routes, served by recorded terminals. See `docs/stock-terminals.md`."""
