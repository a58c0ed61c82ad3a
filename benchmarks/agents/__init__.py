"""Scripted tasks of an agent, counted in calls and tokens. The scripts stand in for a model.

No script sends output to a file or through `tail`, which would make the long build cheaper for all,
and for cleat most.
"""
