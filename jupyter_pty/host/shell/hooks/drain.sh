# Waits for a filter such as `>(tee log)` to print what a command left in its pipe. The shell does
# not wait for one. The arguments are the shell's process, and the process groups of its jobs.

PATH=$(command -p getconf PATH):$PATH
tty=$(ps -o tty= -p $$)
own=$(ps -o pgid= -p $$)

# Prints `busy` or `idle` for each process on the tty that is neither a job nor ourselves.
filters() {
  ps -A -o pid= -o pgid= -o stat= -o tty= | while read -r pid group state place; do
    [ "$place" = "$1" ] && [ "$pid" != "$shell" ] && [ "$group" != "$2" ] || continue
    case $jobs in *" $group "*) continue ;; esac
    case $state in [RD]*) echo busy ;; [SI]*) echo idle ;; esac
  done
}

shell=$1 jobs=" $(echo $2) " looks=0 idle=0
# One that stays, since something still holds its pipe, has printed all once it has been idle.
while [ "$((looks += 1))" -le 200 ] && [ "$idle" -lt 6 ]; do
  case $(filters $tty $own) in
    "") break ;;
    *busy*) idle=0 ;;
    *) idle=$((idle + 1)) ;;
  esac
  sleep 0.02
done
