"""Calls to a Jupyter server's REST routes."""
