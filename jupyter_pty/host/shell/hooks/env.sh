# A POSIX shell reads this as its $ENV file, so it reads the user's own first.

__pty_nonce=$JUPYTER_PTY_NONCE __pty_hooks=$JUPYTER_PTY_HOOKS
if [ -n "${JUPYTER_PTY_ENV-}" ]; then
  ENV=$JUPYTER_PTY_ENV
else
  unset ENV
fi
unset JUPYTER_PTY_NONCE JUPYTER_PTY_HOOKS JUPYTER_PTY_ENV

[ ! -r "${ENV-}" ] || . "$ENV"
. "$__pty_hooks/hooks.sh"
