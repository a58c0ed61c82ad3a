"""What the user defines by name: workspaces, sandboxes and tokens."""
