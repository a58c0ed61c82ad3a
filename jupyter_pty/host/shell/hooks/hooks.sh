# For dash and other POSIX shells. They have no hooks, so the marks go into the prompt.

. "$__pty_hooks/common.sh"

__pty_opening=$(printf '\033]133;pty=')'${__pty_nonce-};'
__pty_start=$__pty_opening'A;$?;$PWD'$(printf '\007')
__pty_ready=$__pty_opening'B;silent'$(printf '\007')

__pty_read() {
  __pty_status=$?
  set +eux # An interrupted command skips its end.
  # The dot keeps the command's last newlines from being stripped.
  __pty_command=$(printf %b. "$(JUPYTER_PTY_NONCE=$__pty_nonce /bin/sh "$__pty_hooks/read.sh")")
  __pty_command=${__pty_command%.}
  __pty_pagers_off
  __pty_mark S
  return "$__pty_status"
}

__pty_end() {
  __pty_status=$?
  set +eux
  (set +o pipefail) && set +o pipefail
  __pty_pagers_on
  __pty_mark "D;$__pty_status;$PWD"
  __pty_install
  return "$__pty_status"
} 2>/dev/null

__pty_report() {
  __pty_status=$?
  __pty_variables
  return "$__pty_status"
}

__pty_install() {
  case ${PS1=\$ } in
    *"$__pty_start"*"$__pty_ready"*) ;;
    *) PS1=$__pty_start$PS1$__pty_ready ;;
  esac
}

case $(trap) in *EXIT*) ;; *) trap '__pty_mark "W;$PWD"' EXIT ;; esac
__pty_install
