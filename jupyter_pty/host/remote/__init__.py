"""Keeping the terminals of ssh, command and Slurm sandboxes connected to their far keepers."""
