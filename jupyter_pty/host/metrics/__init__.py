"""Metrics and plots, read from the recording when they are asked for."""
