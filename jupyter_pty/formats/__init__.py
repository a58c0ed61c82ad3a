"""Terminals as files: readers and writers that know no host. docs/export.md has the formats."""
