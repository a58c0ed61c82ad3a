"""Exports and recordings."""
