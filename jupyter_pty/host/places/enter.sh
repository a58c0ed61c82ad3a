# Runs inside a sandbox, after the values and functions that `scripts.py` puts before it.
# `entry.py` lists the marks that it prints.

[ -z "$__pty_first_folder" ] || cd -- "$__pty_first_folder" 2>/dev/null
__pty_say "O;PWD=$PWD"
__pty_say "O;PATH=$PATH"
[ -z "${HOME-}" ] || __pty_say "O;HOME=$HOME"
case $__pty_folder in "~" | "~/"*) __pty_folder=$HOME${__pty_folder#?} ;; esac
# A restarted terminal's last folder may be gone.
until [ -z "$__pty_folder" ] || CDPATH= cd -- "$__pty_folder" 2>/dev/null; do
  [ -z "$__pty_needs_folder" ] || __pty_fail "The cwd '$__pty_folder' does not exist"
  case $__pty_folder in */*) __pty_folder=${__pty_folder%/*} ;; *) __pty_folder= ;; esac
done

(__pty_export; command -v -- "$__pty_program") >/dev/null 2>&1 ||
  __pty_fail "The program '$__pty_program' does not exist"

__pty_make_place
__pty_say "W;$PWD"
__pty_say "K;$__pty_place"
if [ -z "$__pty_is_remote" ]; then
  __pty_export
  __pty_start
fi

# This process stays, to tell the shell's exit from a lost connection.
trap : INT QUIT
trap '' HUP
exec 3<&0
(. "$__pty_place/watch.sh") </dev/null 2>/dev/null &
__pty_watcher=$!
exec 3<&-
trap - HUP
(
  sh -c 'echo $PPID' >"$__pty_place/pid"
  __pty_export
  __pty_start
)
__pty_status=$?
rm -rf "$__pty_place"
kill "$__pty_watcher" 2>/dev/null
__pty_say "E;$__pty_status"
exit "$__pty_status"
