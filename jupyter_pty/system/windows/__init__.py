"""What `system/daemons.py` and `system/peers.py` do on Windows."""
