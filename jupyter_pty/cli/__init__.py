"""`jupyter pty`. The magics share its parsing and rendering, so this module imports nothing."""
