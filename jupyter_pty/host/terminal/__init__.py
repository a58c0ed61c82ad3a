"""One terminal, with its record, its process and its input; and the list of all."""
