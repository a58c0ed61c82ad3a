"""The operations. Each is defined once, here, and `table` lists them for every interface.

An operation's first parameters name the host's services that it needs. Then comes `caller`, and the
rest are its arguments.
Its docstring is what people and models read: a summary, then `Args`.
"""
