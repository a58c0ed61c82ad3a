# The start of each script that is sent through a tty.

__pty_say() {
  printf '\033]133;pty=%s;%s\007' "$__pty_key" "$1"
}

__pty_fail() {
  __pty_say "F;$1"
  exit 127
}

# Writes our files into a new private folder, and names it in `__pty_place`.
__pty_make_place() {
  __pty_place=
  trap 'rm -rf "$__pty_place"; exit 129' HUP
  for __pty_parent in "${JUPYTER_PTY_ROOM-}" "${XDG_RUNTIME_DIR-}" "${TMPDIR-}" /tmp /dev/shm \
    "${HOME-}"; do
    if [ -n "$__pty_parent" ] && mkdir -m 700 "$__pty_parent/jupyter-pty-$__pty_name" 2>/dev/null
    then
      __pty_place=$__pty_parent/jupyter-pty-$__pty_name
      unset JUPYTER_PTY_ROOM
      __pty_write_files 2>/dev/null && return
      rm -rf "$__pty_place"
    fi
  done
  __pty_fail "No temporary folder can be written"
}
