"""Terminals that run somewhere else than plainly on this machine.

record      what is stored about a sandbox      registry    creating and removing them
bubblewrap  the arguments that isolate          planning    the program that leads inside
setup       the script that starts the shell    entry       the exchange that delivers it
probes      what can be seen of the inside
"""
