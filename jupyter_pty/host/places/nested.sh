# Runs in a child of a nested shell, after the values and functions that `scripts.py` puts
# before it. The shell evaluates what goes to descriptor 4. `stack.py` lists the marks.

__pty_shell=$0
if [ ! -O "$__pty_place/common.sh" ]; then
  __pty_make_place
  exec 3<&0
  trap '' HUP
  (
    trap __pty_give_up HUP TERM
    . "$__pty_place/watch.sh"
  ) </dev/null 2>/dev/null 4>&- &
fi
__pty_say "N;$(id -un 2>/dev/null || id -u)@$(uname -n)"
__pty_print_loading_line >&4
