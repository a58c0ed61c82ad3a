"""Many agents at once: who each is, and what has happened behind its back."""
