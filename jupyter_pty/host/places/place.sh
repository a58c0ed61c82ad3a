# The start of each script that is sent through a tty.

__pty_say() {
  printf '\033]133;pty=%s;%s\007' "$__pty_key" "$1"
}

__pty_fail() {
  __pty_say "F;$1"
  exit 127
}

# A lost connection may send a second hangup.
__pty_give_up() {
  trap '' HUP
  rm -rf "$__pty_place"
  exit 129
}

# Writes our files into a new private folder, and names it in `__pty_place`.
__pty_make_place() {
  __pty_place=
  trap __pty_give_up HUP
  for __pty_parent in "${JUPYTER_PTY_ROOM-}" "${XDG_RUNTIME_DIR-}" "${TMPDIR-}" /tmp /dev/shm \
    "${HOME-}"; do
    __pty_place=${__pty_parent:+$__pty_parent/jupyter-pty-$__pty_name}
    if [ -n "$__pty_place" ] && mkdir -m 700 "$__pty_place" 2>/dev/null; then
      unset JUPYTER_PTY_ROOM
      __pty_write_files 2>/dev/null && return
      rm -rf "$__pty_place"
    fi
  done
  __pty_fail "No temporary folder can be written"
}
