"""Agents' activity, and watches with their alerts."""
