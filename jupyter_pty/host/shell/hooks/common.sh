# What the hooks for bash, zsh and sh share. Each prints marks that the host takes out of the
# output; `session.py` lists them.
#
# The user's aliases, functions and options must not reach the hooks. So these files are read with
# aliases off, every expansion is quoted and safe under `set -u`, and a builtin is called through
# the shell's own `__pty_builtin`, which finds no function and survives a read-only variable.

# Any process can read the variables that the shell began with, so it adds a secret of its own.
__pty_add_secret() {
  case $__pty_nonce in
    *.*) ;;
    *)
      # What comes before the dot is from a trap of the user's.
      __pty_text=$(/bin/sh "$__pty_hooks/secret.sh")
      __pty_nonce=$__pty_nonce.${__pty_text##*.}
      ;;
  esac
}

# No one may be there to quit a pager, so a sent command gets none. The old values are exported
# so that they outlive an `exec`. The functions are spelled out once, here, since a loop of
# `eval` in each would take longer than a short command.
__pty_off= __pty_on= __pty_all= __pty_now= __pty_plain=
for __pty_name in GIT_PAGER MANPAGER SYSTEMD_PAGER AWS_PAGER GH_PAGER PAGER; do
  __pty_off="$__pty_off \${$__pty_name+\"JUPYTER_PTY_OLD_$__pty_name=\$$__pty_name\"}"
  __pty_off="$__pty_off '$__pty_name=cat'" __pty_all="$__pty_all $__pty_name"
  __pty_now="$__pty_now\${$__pty_name-}\${JUPYTER_PTY_OLD_$__pty_name+:}," __pty_plain=${__pty_plain}cat,
  __pty_on="$__pty_on
    case \${$__pty_name-}:\${JUPYTER_PTY_OLD_$__pty_name+set} in
      cat:set) __pty_builtin export \"$__pty_name=\$JUPYTER_PTY_OLD_$__pty_name\" ;;
      cat:) __pty_builtin unset -v $__pty_name ;;
    esac
    __pty_builtin unset -v JUPYTER_PTY_OLD_$__pty_name"
done
__pty_builtin eval "__pty_pagers_off() {
  case \${JUPYTER_PTY_NO_PAGER-} in '') __pty_builtin export 'JUPYTER_PTY_NO_PAGER=1' $__pty_off; esac
}
__pty_pagers_on() {
  case \${JUPYTER_PTY_NO_PAGER-}:$__pty_now in
    1:$__pty_plain) __pty_builtin unset -v JUPYTER_PTY_NO_PAGER $__pty_all ;;
    1:*) __pty_each_pager_on
  esac
}
__pty_each_pager_on() { $__pty_on
  __pty_builtin unset -v JUPYTER_PTY_NO_PAGER
}"
__pty_builtin unset -v __pty_off __pty_on __pty_all __pty_now __pty_plain

# The nonce goes through a pipe, where no other process sees it.
__pty_variables() (
  __pty_builtin unset -f command printf
  printf '%s\n' "$__pty_nonce" | command -p awk -f "$__pty_hooks/variables.awk" >/dev/tty
)

__pty_drain() {
  /bin/sh "$__pty_hooks/drain.sh" "$$" "${1-}"
}

# Once the rc files have run.
__pty_adopt_variables() {
  __pty_pagers_on
  case ${JUPYTER_PTY_PRIVATE-} in ?*) __pty_builtin unset -v HISTFILE ;; esac
  # The terminal's own variables win over the rc files. `eval` splits the list, in zsh too.
  __pty_builtin eval "for __pty_name in ${JUPYTER_PTY_AGAIN-}"'; do
    __pty_builtin eval "__pty_builtin export \"$__pty_name=\$JUPYTER_PTY_AGAIN_$__pty_name\""
    __pty_builtin unset -v "JUPYTER_PTY_AGAIN_$__pty_name"
  done'
  case ${JUPYTER_PTY_PATH_FIRST-} in
    "" | "${PATH%%:*}") ;;
    *) __pty_builtin export "PATH=$JUPYTER_PTY_PATH_FIRST:$PATH" ;;
  esac
  __pty_builtin unset -v JUPYTER_PTY_AGAIN JUPYTER_PTY_PATH_FIRST
  # It differs in every shell that loads the hooks, which is how the host notices an `exec`.
  __pty_builtin export "JUPYTER_PTY_SHELL_COUNT=$((${JUPYTER_PTY_SHELL_COUNT:-0} + 1))"
}
