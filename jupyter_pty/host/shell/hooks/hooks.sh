# For dash and other POSIX shells. They have no hooks, so the marks go into the prompt.
# `common.sh` says how they keep clear of the user's settings. Here no function can hide `set`,
# `eval`, `export`, `return` or `unset`.

__pty_aliases=$(\unset -f alias; \alias)
\unalias -a

# `command` keeps an error from ending the host's line. The user may have a function of that name.
__pty_find_command() {
  __pty_no_command=
  command unset __pty_no_command >/dev/null 2>&1 || :
}

__pty_builtin() {
  case ${__pty_no_command-works} in
    works) command "$@" ;;
    *) ("$@") && "$@" ;;
  esac
}

__pty_find_command
. "$__pty_hooks/common.sh"

__pty_bell=$(printf '\007')
__pty_opening=$(printf '\033]133;pty=')'${__pty_nonce-};'
__pty_start=$__pty_opening'A;$?;$PWD'$__pty_bell
__pty_ready=$__pty_opening'B;silent'$__pty_bell
__pty_options=

__pty_mark() (
  unset -f printf
  printf '\033]133;pty=%s;%s\007' "$__pty_nonce" "$1" >/dev/tty
)

__pty_return() {
  return "$1"
}

__pty_read() {
  { __pty_status=$?; __pty_clean_up; __pty_options=+$-; set +evx; } 2>/dev/null
  # The dot keeps the command's last newlines from being stripped.
  __pty_command=$(
    unset -f printf
    printf %b. "$(printf '%s\n' "$__pty_nonce" | /bin/sh "$__pty_hooks/read.sh")"
  )
  __pty_command=${__pty_command%.}
  __pty_find_command
  case $__pty_command:$__pty_options in
    "#profile"*'__pty_return "$__pty_status":'* | :*) ;;
    *) for __pty_name in e v x; do
      case $__pty_options in *"$__pty_name"*)
        __pty_command="{ \\set -$__pty_name; __pty_return $__pty_status && :; } 2>/dev/null; $__pty_command"
      esac
    done ;;
  esac
  __pty_pagers_off 2>/dev/null
  __pty_mark S
  return "$__pty_status"
}

# An interrupted command skips its end, so this runs before the next one too.
__pty_clean_up() {
  case $__pty_options in "") return 0 ;; esac
  __pty_find_command
  __pty_pagers_on
  __pty_install
  (set +o pipefail) && set +o pipefail
  for __pty_name in e u v x; do
    case $__pty_options in *"$__pty_name"*) set "-$__pty_name" ;; *) set "+$__pty_name" ;; esac
  done
  __pty_options=
}

__pty_end() {
  __pty_status=$?
  __pty_clean_up
  # For the secrets among them. This shell cannot list its variables without a process.
  case ${__pty_command-} in *=* | *'. '* | *'eval '* | *'read '*) __pty_variables ;; esac
  __pty_mark "D;$__pty_status;$PWD"
  case $__pty_fixed_prompt in 1) __pty_mark 'B;silent' ;; esac
  return "$__pty_status"
}

__pty_report() {
  __pty_status=$?
  __pty_variables
  return "$__pty_status"
} 2>/dev/null

__pty_install() {
  __pty_fixed_prompt=
  case ${PS1-} in
    *"$__pty_start"*"$__pty_ready"*) ;;
    *) (PS1=) && PS1=$__pty_start${PS1-\$ }$__pty_ready || __pty_fixed_prompt=1 ;;
  esac
}

# Once the user's own file has run.
__pty_load() {
  __pty_find_command
  __pty_add_secret
  __pty_adopt_variables
  __pty_variables
  case $(trap) in *EXIT*) ;; *) trap '__pty_mark "W;$PWD"' EXIT ;; esac
  __pty_install
  case $__pty_fixed_prompt in 1) __pty_mark 'B;silent' ;; esac
}

__pty_restore_aliases() {
  # Each line that begins a listing begins with a name, and dash leaves out the word `alias`.
  eval "set -- $(printf %s "$__pty_aliases" | tr '\n' ' ')"
  for __pty_name; do
    case $__pty_name in *=*) alias "$__pty_name" ;; esac
  done
}

{
  __pty_restore_aliases
  case ${__pty_before_rc-} in "") __pty_load ;; esac
} 2>/dev/null
