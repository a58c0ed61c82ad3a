"""What each subcommand does. A function gives its exit status, and imports only what it needs."""
