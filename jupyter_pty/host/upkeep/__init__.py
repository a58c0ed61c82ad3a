"""Health, logs, pruning, redaction and idle terminals."""
