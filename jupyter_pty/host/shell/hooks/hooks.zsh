# The hooks for zsh 5.3 and later. This part is read under the user's options, and the rest is not.

__pty_define() {
  \builtin emulate -LR zsh
  \builtin setopt no_aliases
  \builtin zmodload zsh/zle zsh/parameter zsh/zleparameter
  \builtin source "$__pty_hooks/functions.zsh"
}

{
  __pty_define
  [[ -n ${__pty_before_rc-} ]] || __pty_load
} >/dev/null 2>&1
