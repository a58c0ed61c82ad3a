# Prints the command that the host sends over the tty, still escaped. It comes in short lines,
# since a tty cuts long ones. Each starts with `#`, so that one which went astray would do nothing.

read -r nonce
exec </dev/tty
modes=$(command -p stty -g)
command -p stty -echo
printf '\033]133;pty=%s;R\007' "$nonce" >/dev/tty
while IFS= read -r line; do
  line=${line#*#}
  printf %s "${line%\~}"
  case $line in *\~) break ;; esac
done
command -p stty "$modes"
