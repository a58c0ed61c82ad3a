# What the hooks for bash, zsh and sh share. Each prints marks that the host takes out of the
# output; `driver.py` lists them. All of this must work under `set -u`.

__pty_mark() {
  printf '\033]133;pty=%s;%s\007' "$__pty_nonce" "$1" >/dev/tty
}

__pty_return() {
  return "$1"
}

# No one may be there to quit a pager, so a sent command gets none. The old values are exported
# so that they outlive an `exec`. The two functions are spelled out once, here, since a loop of
# `eval` in each would take longer than a short command.
__pty_off= __pty_on= __pty_old=
for __pty_name in PAGER GIT_PAGER MANPAGER SYSTEMD_PAGER AWS_PAGER GH_PAGER; do
  __pty_old="$__pty_old JUPYTER_PTY_OLD_$__pty_name"
  __pty_off="$__pty_off \${$__pty_name+\"JUPYTER_PTY_OLD_$__pty_name=\$$__pty_name\"}"
  __pty_off="$__pty_off $__pty_name=cat"
  __pty_on="$__pty_on
    case \${$__pty_name-}:\${JUPYTER_PTY_OLD_$__pty_name+set} in
      cat:set) $__pty_name=\$JUPYTER_PTY_OLD_$__pty_name ;;
      cat:) unset $__pty_name ;;
    esac"
done
eval "__pty_pagers_off() {
  [ -n \"\${JUPYTER_PTY_NO_PAGER-}\" ] || export JUPYTER_PTY_NO_PAGER=1 $__pty_off
}
__pty_pagers_on() {
  [ -n \"\${JUPYTER_PTY_NO_PAGER-}\" ] || return 0
  $__pty_on
  unset JUPYTER_PTY_NO_PAGER $__pty_old
}"
unset __pty_off __pty_on __pty_old

__pty_variables() {
  JUPYTER_PTY_NONCE=$__pty_nonce command -p awk -f "$__pty_hooks/variables.awk" >/dev/tty
}

__pty_pagers_on
[ -z "${JUPYTER_PTY_PRIVATE-}" ] || unset HISTFILE
# The terminal's own variables win over the rc files. `eval` splits the list, in zsh too.
eval "for __pty_name in ${JUPYTER_PTY_AGAIN-}"'; do
  eval "export $__pty_name=\"\$JUPYTER_PTY_AGAIN_$__pty_name\""
  unset "JUPYTER_PTY_AGAIN_$__pty_name"
done'
unset JUPYTER_PTY_AGAIN
if [ -n "${JUPYTER_PTY_PATH_FIRST-}" ]; then
  case $PATH in
    "$JUPYTER_PTY_PATH_FIRST":*) ;;
    *) PATH=$JUPYTER_PTY_PATH_FIRST:$PATH ;;
  esac
  unset JUPYTER_PTY_PATH_FIRST
fi
# It differs in every shell that loads the hooks, which is how the host notices an `exec`.
export JUPYTER_PTY_SHELL_COUNT=$((${JUPYTER_PTY_SHELL_COUNT:-0} + 1))
