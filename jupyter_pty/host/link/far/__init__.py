"""The link to a keeper on another machine: a connection, its channels and a terminal's stream."""
