# A POSIX shell reads this as its $ENV file. The hooks are defined before the user's own file runs,
# and are put in place after it.

__pty_nonce=$JUPYTER_PTY_NONCE __pty_hooks=$JUPYTER_PTY_HOOKS __pty_before_rc=1
if [ -n "${JUPYTER_PTY_ENV-}" ]; then
  ENV=$JUPYTER_PTY_ENV
else
  unset ENV
fi
unset JUPYTER_PTY_NONCE JUPYTER_PTY_HOOKS JUPYTER_PTY_ENV
. "$__pty_hooks/hooks.sh"

# Without `command`, an error in their file would end this one too.
if [ -r "${ENV-}" ]; then command . "$ENV"; fi
{ __pty_load; } 2>/dev/null
