"""The numbers and the progress in what programs print. docs/guide/jobs.md gives the rules."""
