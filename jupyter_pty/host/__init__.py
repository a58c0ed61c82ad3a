"""The host: it reads the PTYs, records them and runs every operation."""
