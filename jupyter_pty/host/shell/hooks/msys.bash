# For Git Bash, MSYS2 and Cygwin, whose `/c/Users` is `C:\Users` to the host.

__pty_programs=/usr/bin:$PATH

# Sets `__pty_path`. Starting a program is slow here, so the last answer is kept.
__pty_convert() {
  [[ ${__pty_asked-} == "$*" ]] || __pty_path=$(PATH=$__pty_programs; \command cygpath "$@")
  __pty_asked=$*
}

# Gives a list of folders from the host the shell's form, and the shell's own programs.
__pty_adopt_folders() {
  if [[ ${!1-} == [A-Za-z]:[\\/]* ]]; then
    __pty_convert -up -- "${!1}"
    __pty_set "$1" "$__pty_path$2"
  fi
}

__pty_mark() {
  case $1 in D\;* | W\;*)
    __pty_adopt_folders PATH :/usr/bin
    __pty_convert -w -- "$PWD"
    builtin set -- "${1%%;/*};$__pty_path"
  esac
  builtin printf '\033]133;pty=%s;%s\007' "$__pty_nonce" "$1" >/dev/tty
}

# A new terminal may get these, so PATH goes back as Windows has it.
__pty_text=$(builtin declare -f __pty_variables)
builtin eval "__pty_own_variables${__pty_text#__pty_variables}"
__pty_variables() (
  __pty_convert -wp -- "$PATH"
  PATH=$__pty_path __pty_own_variables
)

__pty_adopt_folders JUPYTER_PTY_PATH_FIRST ""
__pty_adopt_folders JUPYTER_PTY_AGAIN_PATH :/usr/bin
