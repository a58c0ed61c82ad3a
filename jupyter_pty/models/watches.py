"""Watches, and what the inspector says."""
