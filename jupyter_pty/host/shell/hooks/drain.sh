# Waits for a filter such as `>(tee log)` to print what a command left in its pipe. The shell does
# not wait for one. The arguments are the shell's process, and a process of each of its jobs.
# Whatever else is on the tty may be a filter. Without that list, only the shell's own group may.

PATH=$(command -p getconf PATH):$PATH
tty=$(ps -o tty= -p $$)

# Prints the states of the filters' processes.
filters() {
  ps -t $tty -o pid= -o pgid= -o stat= | awk -v shell="$1" -v jobs="$(echo $2)" -v own=$$ '
    $1 != shell { states[$2] = states[$2] $3 }
    $1 == own || $2 != shell && (jobs == "" || index(" " jobs " ", " " $1 " ")) { skipped[$2] = 1 }
    END { for (group in states) if (!(group in skipped)) printf "%s", states[group] }'
}

looks=0 idle=0
# One that stays, since something still holds its pipe, has printed all once it has been idle.
while [ "$((looks += 1))" -le 200 ] && [ "$idle" -lt 6 ]; do
  case $(filters "$@") in
    *[RDU]*) idle=0 ;;
    *[SI]*) idle=$((idle + 1)) ;;
    *) break ;;
  esac
  sleep 0.02
done
