"""The grid of panes, and saved layouts."""
