"""What `system/daemons.py` and `system/peers.py` do on Linux and macOS."""
