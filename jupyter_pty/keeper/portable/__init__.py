"""The code that also runs on other machines, to which it is sent over the connection.

It has only Python 3.6's syntax and standard library, and imports nothing else of ours.
"""
