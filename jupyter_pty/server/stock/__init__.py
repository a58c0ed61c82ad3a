"""Jupyter's own terminal routes, served by recorded terminals, with their names and messages."""
