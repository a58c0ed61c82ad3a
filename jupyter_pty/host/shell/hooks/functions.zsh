# The hooks for zsh. `common.sh` says how they keep clear of the user's settings. Each runs with its
# output sent nowhere, which hides it from `set -x` and from the user's traps. A function that reads
# or sets the shell's options cannot use `emulate`, so it is written to work under any.

__pty_builtin() {
  builtin eval '\builtin "$@"'
}

builtin source "$__pty_hooks/common.sh"

# Only the command has the real streams, and zsh takes them back after an `exec >log`. A function
# cannot switch tracing, which the command does for itself.
__pty_line=' { { __pty_status=$? __pty_trace=${options[xtrace]} options[xtrace]=off;'
__pty_line+=' __pty_read && ((1)); \builtin \eval "$__pty_command" <&0 >&"$__pty_out" 2>&"$__pty_err"; }'
__pty_line+=' always { __pty_end && ((1)); options[xtrace]=$__pty_trace; }; } >/dev/null 2>&1'
__pty_command= __pty_trace=off __pty_status=0 __pty_code=0 __pty_unwound= __pty_name= __pty_taken= __pty_traps=
__pty_out=0 __pty_err=0 __pty_last_filter= __pty_line_init=none __pty_wrappers=0 __pty_restore=
__pty_jobs=0 __pty_highlighted= __pty_error_trap=
__pty_reported= __pty_ended=

__pty_mark() {
  builtin printf '\033]133;pty=%s;%s\007' "$__pty_nonce" "$1" >/dev/tty
}

__pty_return() {
  builtin return "$1"
}

# Undoes a `disable`, and a function that is named `builtin`, until `__pty_give_builtins_back`.
__pty_take_builtins() {
  if (( ${+functions[builtin]} )); then
    dis_functions[builtin]=${functions[builtin]}
    __pty_taken='functions[builtin]=${dis_functions[builtin]};'$__pty_taken
  fi
  for __pty_name in "${(@k)dis_builtins[@]}"; do
    builtin enable "$__pty_name" || enable "$__pty_name"
    [[ $__pty_name == builtin ]] && __pty_taken+="\\builtin disable builtin;" ||
      __pty_taken="\\builtin disable -- ${(q)__pty_name};$__pty_taken"
  done
}

__pty_give_builtins_back() {
  [[ -z $__pty_taken ]] || builtin eval "__pty_taken=; $__pty_taken"
}

# Runs a hook. It never fails, since that would keep the user's later hooks from running.
__pty_call() {
  __pty_take_builtins
  "$@" && ((1))
  __pty_give_builtins_back
} >/dev/null 2>&1

# Fetches a sent command from the tty.
__pty_read() {
  __pty_unwound= __pty_restore= __pty_ended=
  __pty_take_builtins
  options[localoptions]=off
  for __pty_name in errexit unset pipefail checkjobs hup notify localtraps; do
    __pty_restore+="options[${__pty_name}]=${options[$__pty_name]};"
  done
  # Jobs outlive an `exit`, and one that ends is announced at the prompt, not in the output.
  builtin unsetopt check_jobs hup notify local_traps
  __pty_fetch
  __pty_set_traps
  __pty_pagers_off
  __pty_mark S
  # Our line has yet to call `builtin eval`, so the command itself gives those two back.
  if [[ $__pty_trace == off && $__pty_taken != *builtin[\]\;]* && $__pty_taken != *eval* ]]; then
    __pty_hand_over
  else
    [[ -z $__pty_command ]] || __pty_command="{ options[xtrace]=$__pty_trace; __pty_hand_over \
      && ((1)); } >/dev/null 2>&1; $__pty_command"
    builtin return "$__pty_status"
  fi
}

# `read` prints its prompt only once the echo is off, but before it leaves line mode, in which a tty
# cuts a long line. So it asks for short ones.
__pty_fetch() {
  builtin emulate -L zsh
  builtin unsetopt all_export
  builtin local REPLY
  __pty_last_filter=${sysparams[procsubstpid]-} ZSH_HIGHLIGHT_MAXLENGTH=$__pty_highlighted
  [[ -n $__pty_highlighted ]] || builtin unset ZSH_HIGHLIGHT_MAXLENGTH
  builtin read -rs -d '~' "?"$'\e]133;pty='"$__pty_nonce;R"$'\a'
  builtin printf -v __pty_command %b "${(j::)${(@ps:\n#:)${REPLY#*\#}}}"
  if [[ $__pty_command == '#profile'$'\n'* ]]; then
    builtin eval "$__pty_command"
    __pty_command='__pty_return "$__pty_status"'
  fi
  builtin typeset -g +x __pty_command # Under `set -a` it would go to every child.
}

__pty_hand_over() {
  # The command's status is what comes of this, so the builtins go back only afterwards.
  {
    builtin return "$__pty_status"
  } always {
    __pty_give_builtins_back
  }
}

# `set -e` would end the shell, at a failure or at Ctrl-C. An interrupt ends just the command, even
# from a sourced file.
__pty_set_traps() {
  # zsh crashes if it cannot make the file for `=(…)`, but a here-string only fails.
  ! builtin : <<<"" || __pty_note_traps =(<<<"")
  TRAPZERR() {
    { __pty_failed; } >/dev/null 2>&1 || builtin eval "$__pty_error_trap"
    { options[localoptions]=off; __pty_unwind; } >/dev/null 2>&1
  }
  TRAPINT() {
    { options[localoptions]=off options[errexit]=off; builtin return 130; } 2>/dev/null
  }
}

# Sets `__pty_traps` to what brings back the user's own. A subshell would list none, so a file does.
__pty_note_traps() {
  builtin emulate -L zsh
  builtin trap >|$1
  __pty_traps= __pty_error_trap=
  [[ -s $1 ]] || builtin return 0
  builtin local name before=
  for name in ZERR ERR INT; do
    if (( $+functions[TRAP$name] )); then
      __pty_traps+="functions[TRAP$name]=${(q)functions[TRAP$name]};"
      [[ $name == INT ]] || __pty_error_trap="() { $functions[TRAP$name] }"
    fi
  done
  for name in ${(z)"$(<$1)"}; do
    if [[ $before == "--"?* && $name == (ZERR|ERR|INT) ]]; then
      __pty_traps+="\\builtin trap -- ${before#--} $name;"
      [[ $name == INT ]] || __pty_error_trap=${(Q)before#--}
    fi
    [[ $before == -- ]] && before+=$name || before=$name
  done
}

# It fails, as the command did, if the user has a trap for that.
__pty_failed() {
  __pty_status=$?
  [[ -z $__pty_error_trap || $ZSH_EVAL_CONTEXT != *eval* ]] || builtin return "$__pty_status"
}

__pty_unwind() {
  if [[ -o err_exit && $ZSH_SUBSHELL == 0 ]]; then
    __pty_take_builtins
    options[localoptions]=off options[errexit]=off
    __pty_unwound=$__pty_status
    builtin kill -INT $$
  fi
}

# Runs after a sent command, and first before each prompt.
__pty_end() {
  __pty_code=${__pty_unwound:-$?} __pty_unwound=
  __pty_take_builtins
  __pty_pagers_on
  if [[ -n $__pty_restore ]]; then
    options[localoptions]=off options[errexit]=off
    __pty_close_streams
  fi
  __pty_report_secrets
  __pty_mark "D;$__pty_code;${PWD//$'\a'/?}"
  __pty_ended=1
  [[ "${precmd_functions[*]-} " == "__pty_precmd "* ]] || __pty_install
}

# Tells the host of each new value that may be a secret.
__pty_report_secrets() {
  builtin emulate -L zsh
  builtin unsetopt all_export
  builtin local name text before=$__pty_reported
  __pty_reported=$'\n'
  for name in ${(k)parameters[(I)*(TOKEN|KEY|SECRET|PASS|CREDENTIAL|HOOK|_PAT|_AUTH)*]}; do
    text=$name=${(P)name}
    if [[ $#text -lt 900 && $text != *[$'\a\n']* ]]; then
      __pty_reported+=$text$'\n'
      [[ $before == *$'\n'"$text"$'\n'* ]] || __pty_mark "K;$text"
    fi
  done
}

# The command writes where the shell does. That is the tty unless an rc file has redirected it.
__pty_open_streams() {
  [[ -t 1 && -t 2 ]] || exec {__pty_out}>&1 {__pty_err}>&2
}

__pty_close_streams() {
  builtin emulate -L zsh
  # A job that was disowned is in no list of the shell's.
  [[ "$__pty_jobs " == *" $! "* ]] || __pty_jobs+=" $!"
  if [[ $__pty_out != 0 || $__pty_command == *'>('* ||
    ${sysparams[procsubstpid]-} != "$__pty_last_filter" ]]; then
    __pty_drain "$__pty_jobs ${(j: :)${(@)${(@)jobstates#*:*:}%%=*}}"
  fi
  [[ $__pty_out == 0 ]] || exec {__pty_out}>&- {__pty_err}>&-
  __pty_out=0 __pty_err=0 __pty_command= __pty_last_filter=${sysparams[procsubstpid]-}
}

__pty_precmd() {
  __pty_code=$?
  if [[ -z $__pty_ended ]]; then
    __pty_take_builtins
    { __pty_return "$__pty_code" && ((1)); __pty_end; } && ((1))
  fi
  __pty_ended=
  __pty_take_builtins
  __pty_install
  # Not sooner, since the user's traps and `set -e` would take our line for a failed command.
  if [[ -n $__pty_restore ]]; then
    options[localoptions]=off options[localtraps]=off
    builtin trap - ZERR INT
    builtin eval "$__pty_traps $__pty_restore"
    __pty_restore=
  fi
  __pty_give_builtins_back
} >/dev/null 2>&1

__pty_preexec() {
  [[ $1 == "$__pty_line" ]] || __pty_call __pty_mark "C;${1//$'\a'/?}"
} >/dev/null 2>&1

__pty_exit() {
  (( ZSH_SUBSHELL )) || __pty_call __pty_mark "W;$PWD"
} >/dev/null 2>&1

# A history of its own, which zsh drops after this one line.
__pty_history() {
  [[ $1 != "$__pty_line"* ]] || __pty_call builtin fc -p
} >/dev/null 2>&1

__pty_take_command() {
  __pty_open_streams
  __pty_call __pty_enter_line
}

__pty_enter_line() {
  __pty_mark "H;$__pty_line"
  BUFFER=$__pty_line POSTDISPLAY=
  # A syntax highlighter would draw parts of the line again, which the host cannot tell from output.
  __pty_highlighted=${ZSH_HIGHLIGHT_MAXLENGTH-} ZSH_HIGHLIGHT_MAXLENGTH=1
  builtin zle .accept-line
}

__pty_report_line() {
  __pty_call __pty_mark "L;$(( ${#PREBUFFER} + ${#BUFFER} ))"
}

__pty_report_variables() {
  __pty_call __pty_variables
}

# The arguments are a widget that was there before, and its own.
__pty_ready() {
  {
    if (( $# )); then
      __pty_take_builtins
      builtin zle "$@" && ((1))
    fi
  } always {
    [[ $CONTEXT != start ]] || __pty_call __pty_mark B
  }
}

# Again before each prompt, since rc files that are sourced later replace hooks and keymaps.
__pty_install() {
  builtin emulate -L zsh
  precmd_functions=(__pty_precmd ${precmd_functions:#__pty_precmd})
  preexec_functions=(${preexec_functions:#__pty_preexec} __pty_preexec)
  zshaddhistory_functions=(${zshaddhistory_functions:#__pty_history} __pty_history)
  zshexit_functions=(${zshexit_functions:#__pty_exit} __pty_exit)
  [[ ${widgets[zle-line-init]-} == "$__pty_line_init" ]] || __pty_wrap_line_init
  for __pty_name in main emacs viins vicmd; do
    builtin bindkey -M $__pty_name '\e[9001~' __pty_take_command '\e[9002~' __pty_report_line \
      '\e[9003~' __pty_report_variables
  done
}

# Each wrapper has a name of its own, so that one which a plugin has wrapped does not call itself.
__pty_wrap_line_init() {
  __pty_name=__pty_line_init_$(( ++__pty_wrappers ))
  if builtin zle -A zle-line-init $__pty_name; then
    functions[$__pty_name]="__pty_ready $__pty_name -- \"\$@\""
  else
    functions[$__pty_name]=__pty_ready
  fi
  builtin zle -N zle-line-init $__pty_name
  __pty_line_init=user:$__pty_name
}

# Once the rc files have run.
__pty_load() {
  __pty_take_builtins
  options[localoptions]=off options[zle]=on
  # The host starts the prompt on a fresh line itself, and this padding would count as output.
  options[promptsp]=off
  __pty_add_secret
  __pty_adopt_variables
  builtin zmodload -F zsh/system p:sysparams
  for __pty_name in __pty_take_command __pty_report_line __pty_report_variables; do
    builtin zle -N "$__pty_name"
  done
  __pty_builtin typeset -g "HISTORY_IGNORE=(${HISTORY_IGNORE:+$HISTORY_IGNORE|}*__pty_nonce=*)"
  builtin typeset -g +x __pty_nonce
  __pty_install
}
