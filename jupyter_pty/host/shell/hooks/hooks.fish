# The hooks for fish 3.4 and later. `session.py` lists the marks that they print.
# A builtin is called through `builtin`, unless fish lets no function have its name.

if set -q JUPYTER_PTY_NONCE
    set -gu __pty_nonce $JUPYTER_PTY_NONCE
    set -gu __pty_hooks $JUPYTER_PTY_HOOKS
    set -e JUPYTER_PTY_NONCE JUPYTER_PTY_HOOKS
end
# Any process can read the variables that the shell began with, so it adds a secret of its own.
if not string match -q '*.*' $__pty_nonce
    set -gu __pty_nonce $__pty_nonce(/bin/sh $__pty_hooks/secret.sh)
end
set -g __pty_line ' __pty_read; eval $__pty_command; __pty_done'
set -g __pty_pagers PAGER GIT_PAGER MANPAGER SYSTEMD_PAGER AWS_PAGER GH_PAGER

function __pty_mark
    builtin printf '\e]133;pty=%s;%s\a' $__pty_nonce "$argv[1]"
end

# No one may be there to quit a pager, so a sent command gets none. The old values are exported
# so that they outlive an `exec`.
function __pty_pagers_off
    set -gx JUPYTER_PTY_NO_PAGER 1
    for name in $__pty_pagers
        set -q $name; and set -gx JUPYTER_PTY_OLD_$name $$name
        set -gx $name cat
    end
end

function __pty_pagers_on
    set -q JUPYTER_PTY_NO_PAGER; or return 0
    set -eg JUPYTER_PTY_NO_PAGER
    for name in $__pty_pagers
        set -l old JUPYTER_PTY_OLD_$name
        if test "$$name" = cat
            set -eg $name
            set -q $old; and set -gx $name $$old
        end
        set -eg $old
    end
end

# Fetch a sent command from the tty. fish's own `read` would start a line editor.
function __pty_read
    set -g __pty_status $status
    if set -q __pty_history[1]
        set -g fish_history $__pty_history
    else
        set -eg fish_history
    end
    set -l payload (builtin echo $__pty_nonce | /bin/sh $__pty_hooks/read.sh)
    set -g __pty_command (builtin printf %b "$payload" | string collect -N)
    if string match -qr '\breturn\b' -- "$__pty_command"
        # At the prompt, what follows a `return` would still run. In a file it does not.
        set -g __pty_script $__pty_command
        set -g __pty_command 'builtin source $__pty_hooks/script.fish'
    end
    __pty_pagers_off
    set -g __pty_sent 1
    __pty_mark S
    return $__pty_status
end

function __pty_return
    return $argv[1]
end

# Tells the host of each new value that may be a secret.
function __pty_report_secrets
    set -lx fish_trace # Or tracing would print them all.
    set -l before $__pty_reported
    set -gu __pty_reported
    for name in (set --names | string match -er 'TOKEN|KEY|SECRET|PASS|CREDENTIAL|HOOK|_PAT$|_AUTH$')
        set -l text "$name=$$name"
        string match -qr '^[^\a\n]{1,899}\z' -- $text; or continue
        set -a __pty_reported $text
        builtin contains -- $text $before; or __pty_mark "K;$text"
    end
end

function __pty_done
    set -l code $status
    set -e __pty_sent
    # Here, and not at the event, so that what the user's own handlers print is no output.
    __pty_pagers_on
    __pty_report_secrets
    __pty_mark "D;$code;$(string replace -a \a '?' -- $PWD)"
    return $code
end

function __pty_preexec --on-event fish_preexec
    __pty_mark "C;$(string replace -a \a '?' -- "$argv")"
end

function __pty_end --on-event fish_postexec
    set -l code $status
    __pty_pagers_on
    __pty_report_secrets
    set -g __pty_end_mark "D;$code;$(string replace -a \a '?' -- $PWD)"
    if set -q __pty_sent; and test $code -ne 130
        # The command called `exit`, which fish would refuse while it has jobs. If the shell goes
        # on after all, the next prompt ends the command.
        builtin jobs --query; and builtin disown (builtin jobs --pid)
    else
        __pty_mark_end
    end
    set -e __pty_sent
end

function __pty_mark_end
    set -q __pty_end_mark; and __pty_mark $__pty_end_mark
    set -e __pty_end_mark
end

function __pty_exit --on-event fish_exit
    __pty_mark "W;$PWD"
end

function __pty_take_command
    __pty_mark H
    # For this one line, a history of no name, which is never saved or recalled.
    set -g __pty_history $fish_history
    set -g fish_history ''
    builtin commandline --replace -- $__pty_line
    builtin commandline --function execute
end

function __pty_report_line
    __pty_mark "L;$(string length -- "$(builtin commandline)")"
end

function __pty_report_variables
    builtin echo $__pty_nonce | command awk -f $__pty_hooks/variables.awk
end

# Bound before each prompt, since fish loads its key bindings late and the user may change them.
function __pty_prompt --on-event fish_prompt
    __pty_mark_end
    for mode in default insert
        builtin bind --mode $mode $__pty_keys[1] __pty_take_command
        builtin bind --mode $mode $__pty_keys[2] __pty_report_line
        builtin bind --mode $mode $__pty_keys[3] __pty_report_variables
    end
    __pty_mark B
end

# fish 4 drops sequences that it does not know, so these are real keys: Ctrl-Alt-Shift-F9 and on.
if string match -q '3.*' $version
    set -g __pty_keys \e'[20;8~' \e'[21;8~' \e'[23;8~'
else
    set -g __pty_keys ctrl-alt-shift-f9 ctrl-alt-shift-f10 ctrl-alt-shift-f11
end

__pty_pagers_on
set -q JUPYTER_PTY_PRIVATE; and set -g fish_history ''
# The terminal's own variables win over the config files.
for name in (string split -n ' ' -- "$JUPYTER_PTY_AGAIN")
    set -l again JUPYTER_PTY_AGAIN_$name
    set -gx $name "$$again"
    set -e $again
end
set -e JUPYTER_PTY_AGAIN
if set -q JUPYTER_PTY_PATH_FIRST
    test "$PATH[1]" = $JUPYTER_PTY_PATH_FIRST; or set -gx PATH $JUPYTER_PTY_PATH_FIRST $PATH
    set -e JUPYTER_PTY_PATH_FIRST
end
__pty_report_secrets
# It differs in every shell that loads the hooks, which is how the host notices an `exec`.
set -gx JUPYTER_PTY_SHELL_COUNT (builtin math "0$JUPYTER_PTY_SHELL_COUNT + 1")
