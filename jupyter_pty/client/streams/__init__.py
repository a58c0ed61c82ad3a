"""Websockets to a host or a server, and the terminal handles that are built on them."""
