"""How the modules of the same names in `system/` work on Linux and macOS."""
