"""What a keeper that is a Slurm job leaves for the host to find."""

FOLDER = ".cache/jupyter-pty"
"""Below the home folder, which a cluster's nodes share. It holds the job's log too."""
UNCLAIMED = "No host came to open the terminal."
