"""Shell integration: the hooks that a shell loads, and the host's side of talking to them."""
