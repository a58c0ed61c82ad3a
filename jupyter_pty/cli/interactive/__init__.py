"""What takes over the person's own tty: attaching, replaying and answering prompts. POSIX only."""
