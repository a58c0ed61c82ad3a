"""A terminal's output: recording it, telling its commands apart, and reading it back."""
