"""The way to a terminal's process. Only this folder knows its system, and where it runs."""
