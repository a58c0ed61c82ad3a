"""Where and how a terminal starts: profiles, sandboxes and launch plans."""
