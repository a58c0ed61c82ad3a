"""The operations. Each is defined once, here, and `table` lists them for every interface.

An operation is handed the host and its caller; the rest of its parameters are its arguments.
Its docstring is what people and models read: a summary, then `Args`.
"""
