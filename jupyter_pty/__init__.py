"""Persistent, searchable terminals for Jupyter."""
