"""Agents' tokens."""
