# The hooks for bash 3.2 and later.

. "$__pty_hooks/common.sh"

# Sourced, so that `declare` stays global and a failure under `set -e` has a level to return from.
# Copying each standard stream onto itself makes bash restore it after an `exec >log`.
__pty_plain_body='__pty_return "$__pty_status" && :; eval "$__pty_command" \
  31<&0 <&31 31>&1 >&31 31>&2 2>&31 31<&-'
__pty_guarded_body='__pty_own_debug=$(trap -p DEBUG)
trap "{ __pty_guard \"\$_\"; } 2>/dev/null" DEBUG
'$__pty_plain_body
__pty_options= __pty_ended= __pty_own_debug=-
__pty_own_trap=$(trap -p ERR)

: "${__pty_version:=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))}"

# PS0 came in bash 4.4. Without it, or with no line editor to ask, the host goes by the echo.
if ((__pty_version >= 404)) && [[ -o emacs || -o vi ]]; then
  __pty_ready=B
else
  __pty_ready='B;silent'
fi

# Fetch a sent command from the tty. `read` prints its prompt only once the echo is off.
__pty_read() {
  __pty_status=$?
  TMOUT= IFS= read -rs -d '~' -p $'\e]133;pty='"$__pty_nonce;R"$'\a' __pty_command 2>/dev/tty
  printf -v __pty_command %b "${__pty_command#*#}"
  # A profile's variables are set here, where `set -x` does not show their values.
  if [[ $__pty_command == $'#profile\n{\n'*'__pty_return "$__pty_status"' ]]; then
    eval "$__pty_command" && :
    __pty_command='__pty_return "$__pty_status"'
  fi
  __pty_options=:$SHELLOPTS:
  __pty_unwinding= __pty_lifted= __pty_body=$__pty_plain_body
  __pty_pagers_off
  if [[ $__pty_command == *set\ -* ]]; then
    __pty_body=$__pty_guarded_body
    set -T
  fi
  # `set -e` would end the shell. This ends the command instead, returning from level to level.
  trap '{ __pty_failed "$_"; } 2>/dev/null && return "$__pty_status"' ERR
  set -E
  [[ $- != *a* ]] || export -n ${!__pty_*} PS0 PS1 PS2
  __pty_mark S
}

__pty_failed() {
  __pty_status=$?
  [[ $BASH_SUBSHELL == 0 && ($- == *e* || -n $__pty_unwinding$__pty_lifted) ]] || return 1
  set +e
  __pty_unwinding=1 __pty_lifted=
  [[ ${#BASH_SOURCE[@]} -gt 1 ]]
}

# Under `set -e`, an unset variable or a missing file to source ends the shell without running the
# ERR trap. So the option is lifted for just those simple commands; the trap still sees them fail.
# It stays on for a command substitution, whose subshell cannot be told from one that follows.
__pty_guard() {
  [[ ${FUNCNAME[1]-} != __pty_* && $BASH_COMMAND != __pty_* ]] || return 0
  [[ -z $__pty_lifted ]] || set -e
  __pty_lifted=
  [[ $- == *e* && $BASH_SUBSHELL == 0 ]] || return 0
  case $BASH_COMMAND in
    *\$\(* | *\`*) ;;
    *\$[{a-zA-Z_0-9]* | source\ * | .\ *) __pty_lifted=1 && set +e ;;
  esac
}

# Runs after a sent command, and first in PROMPT_COMMAND.
__pty_end() {
  local status=$? option
  if [[ -n $__pty_options ]]; then
    [[ $__pty_own_debug == - ]] || eval "${__pty_own_debug:-trap - DEBUG}"
    __pty_own_debug=-
    [[ $__pty_options == *:errtrace:* ]] || set +E
    if [[ $__pty_options != ":$SHELLOPTS:" ]]; then
      for option in xtrace verbose errexit nounset pipefail functrace; do
        [[ $__pty_options == *:$option:* ]] || set +o "$option"
      done
    fi
    __pty_options=
    eval "${__pty_own_trap:-trap : ERR}"
    __pty_pagers_on
    __pty_install
  fi
  if [[ -z $__pty_ended ]]; then
    __pty_ended=1
    __pty_mark "D;$status;${PWD//$'\a'/?}"
  fi
  return "$status"
}

# Runs last in PROMPT_COMMAND, after whatever rewrites the prompts.
__pty_prompt() {
  local status=$? mark='\[\e]133;pty=${__pty_nonce-};'
  __pty_return "$status" && :
  __pty_end
  __pty_ended=
  __pty_install
  # The nonce stays in a variable that is not exported, so a nested shell's prompt is no mark.
  shopt -s promptvars
  local start=$mark'A;$?\a\]' ready=$mark$__pty_ready'\a\]' more=$mark'P\a\]'
  local typed='\e]133;pty=${__pty_nonce-};C\a'
  PS1=${PS1-} PS2=${PS2-} PS0=${PS0-}
  if [[ $PS1 != "$start"*"$ready" ]]; then
    PS1=${PS1//"$start"/}
    PS1=$start${PS1//"$ready"/}$ready
  fi
  [[ $PS2 == *"$more" ]] || PS2=${PS2//"$more"/}$more
  [[ $PS0 == *"$typed" || $__pty_ready != B ]] || PS0=${PS0//"$typed"/}$typed
  [[ ${HISTIGNORE-} == *__pty_* ]] || HISTIGNORE=${HISTIGNORE:+$HISTIGNORE:}' { __pty_*'
  return "$status"
}

# Put the two hooks round whatever PROMPT_COMMAND holds now. The redirections hide them from
# `set -x`.
__pty_install() {
  local own=${PROMPT_COMMAND-} first='{ __pty_end; } 2>/dev/null'
  local hook='{ __pty_prompt; } 2>/dev/null'
  local last=$'\n'$hook
  if ((__pty_version >= 501)); then
    # An assignment replaces only the first element, so this one survives it.
    PROMPT_COMMAND[1000]=$hook
    last=
  fi
  [[ $own != "$first"*"$last" ]] || return 0
  own=${own//"$first"/}
  own=${own//$'\n'"$hook"/}
  own=${own#"${own%%[![:space:];]*}"}
  PROMPT_COMMAND=$first${own:+$'\n'$own}$last
  export -n PROMPT_COMMAND
}

[[ -n $(trap -p EXIT) ]] || trap '__pty_mark "W;$PWD" 2>/dev/null' EXIT

if [[ -o emacs || -o vi ]]; then
  # The first key leaves vi's command mode, in which the host's line would be taken for commands.
  bind -m vi-command '"\e[9001~": vi-insertion-mode'
  for __pty_name in emacs vi-insert; do
    bind -m "$__pty_name" '"\e[9001~": ""'
  done
  for __pty_name in emacs vi-insert vi-command; do
    bind -m "$__pty_name" -x '"\e[9002~": __pty_mark "L;${#READLINE_LINE}"'
    bind -m "$__pty_name" -x '"\e[9003~": __pty_variables'
  done
fi

# When the host typed a line to load these hooks, that line is not the user's history.
__pty_name=$(HISTTIMEFORMAT= history 1)
[[ $__pty_name != *__pty_nonce=* ]] || history -d "$((${__pty_name%%[!0-9 ]*}))"

__pty_install
