"""Small helpers over the operating system, shared by the clients, the host and the keeper."""
