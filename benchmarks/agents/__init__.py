"""Scripted tasks of an agent, counted in calls and tokens. The scripts stand in for a model."""
