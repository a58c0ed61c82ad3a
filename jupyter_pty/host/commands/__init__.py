"""Running commands, waiting for them, searching and checkpoints."""
