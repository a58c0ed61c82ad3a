"""Following a shell through its output, and handing it commands. There is no I/O here."""
