# The hooks for zsh 5.3 and later.

source "$__pty_hooks/common.sh"

typeset -g __pty_line=' __pty_read && :; { eval "$__pty_command" 1<>$TTY 2>&1 } always { { __pty_end; set +x } 2>&- }'
typeset -g __pty_command= __pty_status=0 __pty_unwound= __pty_own_trap= __pty_own_interrupt=
typeset -gA __pty_options

# The host starts the prompt on a fresh line itself, and this padding would count as output.
unsetopt prompt_sp

# Fetch a sent command from the tty. `read` prints its prompt only once the echo is off, but
# before it leaves line mode, in which a tty cuts a long line. So it asks for short ones.
__pty_read() {
  { __pty_status=$?; set +x } 2>/dev/null
  local payload name
  IFS= read -rs -d '~' "payload?"$'\e]133;pty='"$__pty_nonce;R;lines"$'\a'
  payload=${payload#*\#}
  printf -v __pty_command %b "${(j::)${(@ps:\n#:)payload}}"
  typeset -g +x __pty_command # Under `set -a` it would go to every child.
  for name in errexit unset pipefail checkjobs hup; do
    __pty_options[$name]=$options[$name]
  done
  unsetopt check_jobs hup
  __pty_pagers_off
  __pty_unwound=
  __pty_own_trap=${functions[TRAPZERR]-}
  # `set -e` would end the shell. An interrupt ends just the command, even from a sourced file.
  TRAPZERR() {
    { __pty_status=$?; set +x } 2>/dev/null
    [[ -o err_exit && $ZSH_SUBSHELL == 0 ]] || return 0
    unsetopt err_exit
    __pty_unwound=$__pty_status
    kill -INT $$
  }
  __pty_own_interrupt=${functions[TRAPINT]-}
  # Under `set -e`, Ctrl-C would end the shell too.
  TRAPINT() {
    unsetopt err_exit
    return 130
  }
  __pty_mark S
  return $__pty_status
}

# Runs after a sent command, and first before each prompt.
__pty_end() {
  { local code=$? name; set +x } 2>/dev/null
  if (( $#__pty_options )); then
    code=${__pty_unwound:-$code}
    for name in ${(k)__pty_options}; do
      options[$name]=$__pty_options[$name]
    done
    __pty_options=()
    unfunction TRAPZERR TRAPINT
    [[ -z $__pty_own_interrupt ]] || functions[TRAPINT]=$__pty_own_interrupt
    [[ -z $__pty_own_trap ]] || functions[TRAPZERR]=$__pty_own_trap
    __pty_pagers_on
  fi 2>/dev/null
  __pty_mark "D;$code;${PWD//$'\a'/?}"
  __pty_install
  return $code
}

__pty_precmd() {
  # A hook that fails would keep the later ones from running.
  __pty_end || :
}

__pty_preexec() {
  __pty_mark "C;${1//$'\a'/?}"
}

__pty_exit() {
  (( ZSH_SUBSHELL )) || __pty_mark "W;$PWD"
}

# A history of its own, which zsh drops after this one line.
__pty_history() {
  [[ $1 != "$__pty_line"* ]] || fc -p
  return 0
}

__pty_ready() {
  [[ $CONTEXT != start ]] || __pty_mark B
}

__pty_take_command() {
  __pty_mark H
  BUFFER=$__pty_line
  POSTDISPLAY=
  zle .accept-line
}

__pty_report_line() {
  __pty_mark "L;$(( $#PREBUFFER + $#BUFFER ))"
}

# Again before each prompt, since rc files that are sourced later replace hooks and keymaps.
__pty_install() {
  emulate -L zsh
  precmd_functions=(__pty_precmd ${precmd_functions:#__pty_precmd})
  preexec_functions=(${preexec_functions:#__pty_preexec} __pty_preexec)
  zshaddhistory_functions=(${zshaddhistory_functions:#__pty_history} __pty_history)
  zshexit_functions=(${zshexit_functions:#__pty_exit} __pty_exit)
  if [[ ${widgets[zle-line-init]-} != ${__pty_line_init-none} ]]; then
    add-zle-hook-widget line-init __pty_ready
    typeset -g __pty_line_init=$widgets[zle-line-init]
  fi
  local keymap
  for keymap in main emacs viins vicmd; do
    bindkey -M $keymap '\e[9001~' __pty_take_command '\e[9002~' __pty_report_line \
      '\e[9003~' __pty_variables
  done
}

zmodload zsh/zle zsh/parameter zsh/zleparameter
autoload -Uz add-zle-hook-widget
zle -N __pty_ready
zle -N __pty_take_command
zle -N __pty_report_line
zle -N __pty_variables
HISTORY_IGNORE="(${HISTORY_IGNORE:+$HISTORY_IGNORE|}*__pty_nonce=*)"
__pty_install
