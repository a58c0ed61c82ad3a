# Runs a sent command as a script, which `return` ends.
eval $__pty_script
