# The hooks for bash 3.2 and later. `common.sh` says how they keep clear of the user's settings.
# Each runs with its output sent nowhere, which hides it from `set -x` and from the user's traps,
# and before `&& ((1))`, which hides its status from `set -e`.
# bash copies a function's whole body for each call, so what is seldom needed has one of its own.

{
  __pty_restore=
  \builtin shopt -q expand_aliases && __pty_restore='\builtin shopt -s expand_aliases;'
  [[ -o allexport ]] && __pty_restore+='\builtin set -a;'
  \builtin shopt -u expand_aliases
  \builtin set +a
} &>/dev/null

# Under `set -e`, setting a read-only variable ends the shell, wherever it is done.
__pty_builtin() {
  if [[ -o errexit ]]; then
    builtin set +e
    builtin "$@"
    builtin set -e
  else
    builtin "$@"
  fi
}

# Sets a variable. It fails for one that is read-only.
__pty_set() {
  __pty_builtin printf -v "$1" %s "$2"
  [[ ${!1-} == "$2" ]]
}

builtin . "$__pty_hooks/common.sh"

# The host's line sources this, so that `declare` stays global and a failure under `set -e` has a
# level to return from. Only the command has the real streams, and bash takes them back after an
# `exec >log`. Descriptor 32 is open whenever the command itself is not running.
__pty_body='{ __pty_begin && ((1))
\builtin eval "$__pty_command" 31<&0 <&31 31<&- >&32 2>&33 32>&- 33>&-
__pty_after && ((1)); } 32>&1 33>&2 &>/dev/null'
__pty_nothing='{ ((1)); } &>/dev/null'
__pty_status=0 __pty_options= __pty_ended= __pty_taken= __pty_paused= __pty_unhooked= __pty_silent=
: "${__pty_version:=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))}"

__pty_mark() {
  builtin printf '\033]133;pty=%s;%s\007' "$__pty_nonce" "$1" >/dev/tty
}

case ${OSTYPE-} in msys* | cygwin*) builtin . "$__pty_hooks/msys.bash" ;; esac

__pty_return() {
  builtin return "$1"
}

# Undoes an `enable -n`, and a function that is named `builtin`, until `__pty_give_builtins_back`.
__pty_take_builtins() {
  builtin compgen -W works && ! builtin compgen -A disabled && ! builtin declare -F builtin ||
    __pty_recover_builtins
}

__pty_recover_builtins() {
  # In POSIX mode, no function comes before `unset`.
  __pty_disabled=$(
    POSIXLY_CORRECT=1
    \unset -f enable declare
    \enable -n
    \enable declare trap
    \trap - DEBUG ERR RETURN
    \declare -f builtin
  )
  __pty_function=
  if [[ $__pty_disabled == *'builtin () '* ]]; then
    __pty_function="function builtin ${__pty_disabled#*builtin () }"
    __pty_disabled=${__pty_disabled%%builtin () *}
    __pty_drop_function_named_builtin
  fi
  __pty_text=
  while [[ $__pty_disabled == *'enable -n '* ]]; do
    __pty_disabled=${__pty_disabled#*enable -n }
    __pty_name=${__pty_disabled%%$'\n'*} __pty_text+=" $__pty_name"
    builtin enable "$__pty_name" || command enable "$__pty_name"
  done
  __pty_taken+=${__pty_text:+"\\builtin enable -n $__pty_text"}$'\n'$__pty_function$'\n'
}

__pty_drop_function_named_builtin() {
  if [[ -o posix ]]; then
    unset -f builtin
  else
    __pty_before=:${BASHOPTS-expand_aliases:sourcepath}:
    POSIXLY_CORRECT=1
    unset -f builtin
    unset POSIXLY_CORRECT
    for __pty_name in expand_aliases inherit_errexit shift_verbose sourcepath; do
      builtin shopt -u "$__pty_name"
      [[ $__pty_before != *:"$__pty_name":* ]] || builtin shopt -s "$__pty_name"
    done
  fi
}

__pty_give_builtins_back() {
  [[ -z $__pty_taken ]] || builtin eval "__pty_taken=; $__pty_taken"
}

# Sets `__pty_text` to what a trap runs. Listing one to a closed stream fails only if there is one,
# which spares most commands a subshell. An old bash does not notice the failure.
__pty_trap_text() {
  __pty_text=
  ((__pty_version >= 404)) && builtin trap -p "$1" >&- || {
    __pty_text=$(\builtin trap -p "$1")
    __pty_text=${__pty_text#*trap -- }
    builtin eval "__pty_text=${__pty_text% *}"
    [[ $__pty_text != - ]] || __pty_text= # POSIX mode lists a trap that is not set, too.
  }
}

# Stops the tracing and the traps that would show our own steps, until `__pty_resume`.
__pty_pause() {
  ((__pty_version >= 404)) && builtin trap -p DEBUG RETURN >&- &&
    __pty_debug_trap= __pty_return_trap= || __pty_lift_traps
  __pty_paused=-${-//[!xv]/}
  builtin set +xv
}

__pty_lift_traps() {
  for __pty_name in DEBUG RETURN; do
    __pty_trap_text "$__pty_name"
    [[ $__pty_name != DEBUG || $__pty_text == *__pty_guard* ]] || __pty_debug_trap=$__pty_text
    [[ $__pty_name != RETURN ]] || __pty_return_trap=$__pty_text
    builtin trap - "$__pty_name"
  done
}

# Sets the DEBUG trap to the argument, and the rest as they were.
__pty_resume() {
  [[ -z $1 ]] || builtin trap -- "$1" DEBUG
  [[ -z $__pty_return_trap ]] || builtin trap -- "$__pty_return_trap" RETURN
  [[ $__pty_paused != -?* ]] || builtin set "$__pty_paused"
  __pty_paused=
}

# Fetches a sent command from the tty. `read` prints its prompt only once the echo is off.
__pty_read() {
  __pty_status=$? __pty_ended=
  __pty_take_builtins
  [[ -z $__pty_options ]] || __pty_clean_up
  __pty_options=:$SHELLOPTS:
  __pty_note_child
  __pty_last_child=$__pty_child
  __pty_pause
  [[ ${HISTIGNORE-} == *__pty_* ]] || __pty_forget_line
  # After any subshell, bash announces the jobs that have ended. Later, that would be output.
  [[ -z $__pty_last_child ]] || { ([[ 1 ]]); } 2>/dev/tty
  [[ -z $__pty_redirected ]] || __pty_drain
  builtin local REPLY
  builtin read -rs ${TMOUT:+"-t9999"} -d '~' -p $'\e]133;pty='"$__pty_nonce;R"$'\a' 2>/dev/tty
  builtin printf -v __pty_command %b "${REPLY#*#}"
  [[ $REPLY != "#" ]] || __pty_command= # An old `printf` may leave its last result.
  # A profile's variables are set here, where `set -x` does not show their values.
  if [[ $__pty_command == $'#profile\n{\n'*'__pty_return "$__pty_status"' ]]; then
    builtin eval "$__pty_command"
    __pty_command='__pty_return "$__pty_status"'
  fi
  __pty_pagers_off
  builtin set -E
  __pty_mark S
}

__pty_begin() {
  __pty_unwinding= __pty_lifted= __pty_hushed=
  # `set -e` would end the shell. This ends the command instead, returning from level to level.
  __pty_trap_text ERR
  [[ $__pty_text == *__pty_unwind* ]] || __pty_error_trap=$__pty_text
  builtin trap -- '{ __pty_failed "$_"; } &>/dev/null || { '"${__pty_error_trap:-$__pty_nothing}"'
}; { __pty_unwind "$_" && \builtin return "$__pty_failure"; } &>/dev/null' ERR
  if [[ $__pty_command == *wait* ]] && __pty_trap_text CHLD && [[ -z $__pty_text ]]; then
    # Jobs that are waited for end without a word, as in a script.
    __pty_hushed=1
    builtin trap '{ \builtin jobs -n; } &>/dev/null' CHLD
  fi
  __pty_debug=$__pty_debug_trap
  if [[ $__pty_command == *set\ -* || -o errexit ]]; then
    # The user's trap was not written for the command's `set -e`, so it may fail.
    __pty_debug=${__pty_debug:+" || { $__pty_debug"$'\n} && ((1))'}
    __pty_debug='{ __pty_guard "$_"; } &>/dev/null'$__pty_debug
    builtin set -T
  fi
  if [[ -n $__pty_command && $__pty_taken$__pty_debug_trap$__pty_return_trap$__pty_paused != - ]]; then
    # From inside the `eval`, so that none of it applies to the `eval`.
    __pty_command='{ __pty_resume "$__pty_debug"; __pty_give_builtins_back
__pty_return "$__pty_status" && ((1)); } &>/dev/null
'$__pty_command
  else
    __pty_resume "$__pty_debug"
  fi
  [[ ! -o allexport ]] || __pty_export_nothing
  builtin return "$__pty_status"
}

__pty_after() {
  __pty_status=$?
  __pty_take_builtins
  [[ -n $__pty_paused ]] || __pty_pause
  builtin return "$__pty_status"
}

# Whether a trap of the user's would fire here, which depends on the option that is named.
__pty_is_theirs() {
  [[ ! -e /dev/fd/32 && ${#BASH_SOURCE[@]} -gt 2 && ${FUNCNAME[2]} != __pty_* ]] &&
    [[ $__pty_options == *:"$1":* || ($BASH_SUBSHELL == 0 && ${FUNCNAME[2]} == source) ]]
}

# It fails, as the command did, where the user's own ERR trap is due.
__pty_failed() {
  __pty_failure=$?
  ! __pty_is_theirs errtrace || builtin return "$__pty_failure"
}

__pty_unwind() {
  [[ $BASH_SUBSHELL == 0 && (-o errexit || -n $__pty_unwinding$__pty_lifted) ]] && {
    __pty_take_builtins
    builtin set +e
    [[ -n $__pty_paused ]] || __pty_pause
    __pty_unwinding=1 __pty_lifted=
    [[ ${#BASH_SOURCE[@]} -gt 1 ]]
  }
}

# Under `set -e`, an unset variable or a missing file to source ends the shell without running the
# ERR trap. So the option is lifted for just those simple commands; the trap still sees them fail.
# It stays on for a command substitution, whose subshell cannot be told from one that follows.
# The guard fails where the user's own DEBUG trap is due.
__pty_guard() {
  if [[ ${FUNCNAME[1]-} != __pty_* && $BASH_COMMAND != *__pty_* ]]; then
    [[ -z $__pty_lifted ]] || builtin set -e
    __pty_lifted=
    [[ ! -o errexit || $BASH_SUBSHELL != 0 ]] || case $BASH_COMMAND in
      *\$\(* | *\`*) ;;
      *\$[{a-zA-Z_0-9]* | source\ * | .\ *) __pty_lifted=1 && builtin set +e ;;
    esac
    [[ -z $__pty_debug_trap ]] || ! __pty_is_theirs functrace
  fi
}

# Undoes what was set for a sent command, and the strict mode that it set itself.
__pty_clean_up() {
  [[ -n $__pty_paused ]] || __pty_pause
  # First, or a DEBUG trap that fails would end this function as it ends a command.
  builtin trap -- "${__pty_error_trap:--}" ERR
  [[ $__pty_options == *:errexit:* ]] || builtin set +e
  __pty_resume "$__pty_debug_trap"
  [[ -z ${__pty_hushed-} ]] || builtin trap - CHLD
  [[ $__pty_options == *:errtrace:* ]] || builtin set +E
  if [[ $__pty_options != ":$SHELLOPTS:" ]]; then
    for __pty_name in xtrace verbose nounset pipefail functrace; do
      [[ $__pty_options == *:"$__pty_name":* ]] || builtin set +o "$__pty_name"
    done
    [[ $__pty_options != *:errexit:* || -z $__pty_unwinding$__pty_lifted ]] || builtin set -e
  fi
  __pty_options=
  __pty_pagers_on
  __pty_note_child
  # A job that was disowned is in no list of the shell's.
  [[ $__pty_child == "$__pty_last_child" ]] || __pty_jobs+=" $__pty_child"
  if [[ $__pty_command == *'>('* ]]; then
    __pty_drain "$__pty_jobs $(\builtin jobs -p)"
  elif [[ -n $__pty_redirected || $__pty_child != "$__pty_last_child" ]]; then
    __pty_drain
  fi
  __pty_install
}

# The latest job or filter. Before bash 5, `set -u` refuses `${!-}` too.
__pty_note_child() {
  if [[ -o nounset ]]; then
    builtin set +u
    __pty_child=$!
    builtin set -u
  else
    __pty_child=$!
  fi
}

# Tells the host of each new value that may be a secret. Listing the variables takes as long as a
# short command, so a burst of sent ones that seem to set none does it once a second.
__pty_report_secrets() {
  case ${__pty_sent:+$__pty_command} in
    "" | *=* | *source\ * | *.\ * | *eval\ * | *read\ *) __pty_list_secrets ;;
    *) [[ $__pty_reported_at == "${SECONDS-}" ]] || __pty_list_secrets ;;
  esac
}

__pty_list_secrets() {
  __pty_tracing=${-//[!x]/}
  builtin set +x # With BASH_XTRACEFD, the trace would take them all to a file.
  __pty_before=$__pty_reported __pty_reported=$'\n' __pty_reported_at=${SECONDS-}
  for __pty_name in "${!A@}" "${!B@}" "${!C@}" "${!D@}" "${!E@}" "${!F@}" "${!G@}" "${!H@}" "${!I@}" \
    "${!J@}" "${!K@}" "${!L@}" "${!M@}" "${!N@}" "${!O@}" "${!P@}" "${!Q@}" "${!R@}" \
    "${!S@}" "${!T@}" "${!U@}" "${!V@}" "${!W@}" "${!X@}" "${!Y@}" "${!Z@}"; do
    case $__pty_name in *TOKEN* | *KEY* | *SECRET* | *PASS* | *CREDENTIAL* | *HOOK* | *_PAT | *_AUTH)
      __pty_text=$__pty_name=${!__pty_name-}
      [[ ${#__pty_text} -lt 900 && $__pty_text != *[$'\a\n']* ]] && {
        __pty_reported+=$__pty_text$'\n'
        [[ $__pty_before == *$'\n'"$__pty_text"$'\n'* ]] || __pty_mark "K;$__pty_text"
      }
    esac
  done
  [[ -z $__pty_tracing ]] || builtin set -x
}

# Runs after a sent command, and first in PROMPT_COMMAND.
__pty_end() {
  __pty_code=$? __pty_sent=$__pty_options
  if [[ -z $__pty_ended ]]; then
    __pty_ended=1
    [[ -n $__pty_paused ]] || __pty_take_builtins
    [[ -z $__pty_options ]] || __pty_clean_up
    __pty_report_secrets
    __pty_mark "D;$__pty_code;${PWD//$'\a'/?}"
  fi
  [[ -z $__pty_unhooked ]] || __pty_mark_prompts
  builtin return "$__pty_code"
}

# Runs last in PROMPT_COMMAND, after whatever rewrites the prompts.
__pty_prompt() {
  __pty_end
  __pty_take_builtins
  __pty_ended=
  __pty_install
  __pty_note_streams
  __pty_text=${PS0-},${PS1-},${PS2-},${HISTIGNORE-},$SHELLOPTS,${BASHOPTS-},$__pty_redirected$__pty_taken
  [[ $__pty_text == "$__pty_marked" ]] || __pty_mark_prompts
}

# Lists those of the shell's stdout and stderr that are not the tty. They are on 34 and 35 here.
__pty_note_streams() {
  __pty_redirected=
  [[ -t 34 ]] || __pty_redirected+=1
  [[ -t 35 ]] || __pty_redirected+=2
}

__pty_mark_prompts() {
  # The nonce stays in a variable that is not exported, so a nested shell's prompt is no mark.
  builtin shopt -s promptvars
  __pty_text='\[\e]133;pty=${__pty_nonce-};'
  __pty_start=$__pty_text'A;$?${__pty_unhooked:+;$PWD}\a\]'
  __pty_ready=$__pty_text'B${__pty_silent-}\a\]' __pty_more=$__pty_text'P\a\]'
  __pty_typed='\e]133;pty=${__pty_nonce-};C\a'
  __pty_silent=';silent' __pty_marked=
  # The prompts go to the shell's own stderr, which an rc file may have redirected.
  if [[ $__pty_redirected != *2* && $__pty_unhooked != rewrites ]]; then
    __pty_wrap PS2 "" "$__pty_more"
    # PS0 came in bash 4.4. Without it, or with no line editor to ask, the host goes by the echo.
    ((__pty_version < 404)) || [[ ! -o emacs && ! -o vi ]] ||
      { __pty_wrap PS0 "" "$__pty_typed" && __pty_silent=; }
    if __pty_wrap PS1 "$__pty_start" "$__pty_ready"; then
      # While all of this stays as it is, the next prompt needs nothing.
      [[ -o allexport || -z ${BASHOPTS-} ]] ||
        __pty_marked=${PS0-},$PS1,${PS2-},${HISTIGNORE-},$SHELLOPTS,$BASHOPTS,$__pty_redirected
    else
      __pty_mark "B$__pty_silent"
    fi
  else
    for __pty_name in PS0 PS1 PS2; do
      __pty_text=${!__pty_name-}
      [[ $__pty_text != *__pty_nonce* ]] ||
        __pty_set "$__pty_name" "${__pty_text//'${__pty_nonce-}'/}"
    done
    __pty_mark "B$__pty_silent"
  fi
  [[ ${HISTIGNORE-} == *__pty_* ]] ||
    __pty_set HISTIGNORE "${HISTIGNORE:+$HISTIGNORE:} { __pty_*"
  [[ ! -o allexport ]] || __pty_export_nothing
  __pty_give_builtins_back
}

# Puts marks round a prompt. It fails for one that is read-only.
__pty_wrap() {
  __pty_text=${!1-}
  [[ $__pty_text == "$2"*"$3" ]] || {
    __pty_text=${__pty_text//"$2"/}
    __pty_set "$1" "$2${__pty_text//"$3"/}$3"
  }
}

__pty_export_nothing() {
  builtin export -n "${!__pty_@}" PS0 PS1 PS2
}

__pty_first='{ __pty_end && ((1)); } &>/dev/null'
__pty_last='{ __pty_prompt && ((1)); } 34>&1 35>&2 &>/dev/null'

# Puts the two hooks round whatever PROMPT_COMMAND holds now.
__pty_install() {
  __pty_text=${PROMPT_COMMAND-} __pty_tail=$'\n'$__pty_last
  if ((__pty_version >= 501)); then
    # An assignment replaces only the first element, so this one survives it.
    [[ ${PROMPT_COMMAND[1000]-} == "$__pty_last" ]] || __pty_set 'PROMPT_COMMAND[1000]' "$__pty_last"
    __pty_tail=
  fi
  [[ $__pty_text == "$__pty_first"*"$__pty_tail" || -n $__pty_unhooked ]] || __pty_reinstall
}

__pty_reinstall() {
  __pty_text=${__pty_text//"$__pty_first"/}
  __pty_text=${__pty_text//$'\n'"$__pty_last"/}
  __pty_text=${__pty_text#"${__pty_text%%[![:space:];]*}"}
  if __pty_set PROMPT_COMMAND "$__pty_first${__pty_text:+$'\n'$__pty_text}$__pty_tail"
  then
    builtin export -n PROMPT_COMMAND
  elif [[ ${PROMPT_COMMAND[*]-} != *__pty_prompt* ]]; then
    # It is read-only. The prompt's own marks then serve, unless it makes the prompt anew.
    __pty_unhooked=rewrites
    (PS1=kept; builtin eval "${PROMPT_COMMAND-}"; [[ $PS1 != kept ]]) || __pty_unhooked=keeps
  fi
}

# Takes a line that the host typed out of the user's history.
__pty_forget_line() {
  __pty_text=$(\builtin history 1)
  [[ $__pty_text != *__pty_read* && $__pty_text != *__pty_nonce=* ]] ||
    builtin history -d "$((${__pty_text%%[!0-9 ]*}))"
}

# Runs a hook from a key or a trap.
__pty_call() {
  __pty_take_builtins
  "$@"
  __pty_give_builtins_back
}

__pty_bind_keys() {
  # The first key leaves vi's command mode, in which the host's line would be taken for commands.
  builtin bind -m vi-command '"\e[9001~": vi-insertion-mode'
  for __pty_name in emacs vi-insert; do
    builtin bind -m "$__pty_name" '"\e[9001~": ""'
  done
  for __pty_name in emacs vi-insert vi-command; do
    builtin bind -m "$__pty_name" -x \
      '"\e[9002~": { __pty_call __pty_mark "L;${#READLINE_LINE}" && ((1)); } &>/dev/null'
    __pty_text='"\e[9003~"'
    if ((__pty_version < 404)); then # It can run a command only from a short key.
      builtin bind -m "$__pty_name" "$__pty_text"': "\C-^"'
      __pty_text='"\C-^"'
    fi
    builtin bind -m "$__pty_name" -x "$__pty_text: { __pty_call __pty_variables && ((1)); } &>/dev/null"
  done
}

# Once the rc files have run.
__pty_load() {
  __pty_take_builtins
  __pty_add_secret
  __pty_adopt_variables
  __pty_trap_text EXIT
  [[ -n $__pty_text ]] || builtin trap '{ __pty_call __pty_mark "W;$PWD"; } &>/dev/null' EXIT
  [[ ! -o emacs && ! -o vi ]] || __pty_bind_keys
  __pty_forget_line
  __pty_install
  __pty_note_streams
  [[ -z $__pty_unhooked ]] || __pty_mark_prompts
}

# Only a function with this attribute sees and sets the shell's DEBUG and RETURN traps.
builtin declare -ft __pty_read __pty_begin __pty_after __pty_end __pty_prompt __pty_clean_up \
  __pty_pause __pty_lift_traps __pty_resume __pty_trap_text __pty_unwind
__pty_debug_trap= __pty_return_trap= __pty_error_trap= __pty_redirected= __pty_jobs=0
__pty_reported= __pty_reported_at= __pty_marked=

{
  builtin eval "$__pty_restore"
  [[ -n ${__pty_before_rc-} ]] || __pty_load && ((1))
} 34>&1 35>&2 &>/dev/null
