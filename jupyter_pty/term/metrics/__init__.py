"""The numbers and the progress in what programs print. docs/metrics.md gives the rules."""
