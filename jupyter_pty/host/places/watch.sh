# Runs beside the shell on the far side, with the tty on descriptor 3. It reports whether the
# foreground job waits for input, which cannot be seen from the near end of a connection, and
# cleans up if the connection is lost. Without Linux's /proc it still sees a password prompt.

trap '' TSTP TTIN TTOU

has_socket() {
  for link in /proc/"$1"/fd/*; do
    [ ! -S "$link" ] || return 0
  done
  return 1
}

is_tty() {
  [ "/proc/$1/fd/$2" -ef /proc/self/fd/3 ] || [ "/proc/$1/fd/$2" -ef /dev/tty ]
}

# A read from a TCP socket waits in the same place as one from a tty.
reads_tty() {
  if read -r _ descriptor _ <"/proc/$1/syscall"; then
    case $descriptor in 0x*) is_tty "$1" "$((descriptor))" ;; *) return 1 ;; esac
  else
    [ "$1" = "$shell" ] || ! has_socket "$1"
  fi
}

# Of a process in select or poll: it `stays` until there is input, or `ticks` and will soon wake.
timing() {
  read -r call _ _ third fourth fifth _ <"/proc/$1/syscall" || return
  case $call in
    7) limit=$third never=ffffffff ;;
    22 | 232 | 281) limit=$fourth never=ffffffff ;;
    73 | 271) limit=$third never=0x0 ;;
    23 | 72 | 270) limit=$fifth never=0x0 ;;
    *) return ;;
  esac
  # A limit that is given by its address cannot be read from here.
  case $limit in
    *"$never") also="$also stays" ;;
    *) [ "$never" != 0x0 ] && [ "$((limit))" -ge 5000 ] || also="$also ticks" ;;
  esac
}

# Adds what a process and its descendants do, if they are in the foreground, to `doing`: one
# `works`, `reads` the tty, `polls` it, or polls it and has a socket (`relays`). What else goes on
# is added to `also`: one `sleeps`, one that polls is a `parent`, or the shell has `jobs`.
look() {
  read -r line <"/proc/$1/stat" || return
  set -- "$1" ${line##*) }
  children=
  read -r children <"/proc/$1/task/$1/children"
  if [ "$4" = "$7" ]; then
    [ "$4" != "$shell" ] || owner=shell
    [ "$1" != "$4" ] || leader=$1
    [ "$1" != "$shell" ] || [ -z "$children" ] || also="$also jobs"
    place= taken=
    read -r place <"/proc/$1/wchan"
    case $2:$place in
      [RD]:*) how=works ;;
      S:wait_woken | S:n_tty_read) reads_tty "$1" && how=reads || how= ;;
      S:*poll* | S:*select*)
        how=polls
        has_socket "$1" && how=relays
        is_tty "$1" 0 || how=
        [ -z "$how" ] || timing "$1"
        [ -z "$how" ] || [ -z "$children" ] || [ "$1" = "$shell" ] || also="$also parent"
        ;;
      S:*nanosleep*) how= also="$also sleeps" ;;
      S: | S:0) how=unknown ;;
      *) how= ;;
    esac
    # GnuPG asks through a child of its agent, which turns the echo off from outside the job.
    case $how:$line in :*" (gpg"*)
      case $(stty -a <&3) in *[[:space:]]-echo[[:space:]]*) how=pinentry ;; esac
    esac
    # The bytes that it has read tell one question from the next.
    case $how in reads | polls | relays) read -r _ taken <"/proc/$1/io" || how="$how unknown" ;; esac
    [ -z "$how" ] || doing="$doing $how" counts="$counts $1:$taken"
  fi
  for child in $children; do
    look "$child"
  done
}

report() {
  modes= about=
  case $doing in
    *works* | "") ;;
    *) modes=" $(stty -a <&3) " ;;
  esac
  flags=
  for flag in icanon echo opost; do
    case $modes in *[[:space:]]"$flag"[[:space:]]*) flags="$flags $flag" ;; esac
  done
  if [ -n "$modes" ] && [ -n "$owner" ]; then
    start=$(tr '\0' '\n' <"/proc/$shell/environ")
    case $start in *"JUPYTER_PTY_NONCE=$__pty_nonce"*) hooked=1 ;; *) hooked=0 ;; esac
    about="$hooked;$(printf %s "$start" | cksum);$(tr '\0\7' '  ' <"/proc/$shell/cmdline")"
  elif [ -n "$modes" ] && [ -n "$leader" ]; then
    # An argument may be a secret. Only options and a shell's name are of use.
    about="job;;$(tr '\0\7\n' '\n  ' <"/proc/$leader/cmdline" | head -n 50 |
      sed -E '1!{/^(-..?|--[a-z-]*|([a-z/]*\/)?[a-z]{0,2}sh)$/!s/.*/_/;}' | tr '\n' ' ')"
    ! cmp -s "/proc/$leader/environ" "/proc/$shell/environ" || about="job;;subshell"
  fi
  __pty_say "I;$1;$doing;$flags;$about"
}

shell=${__pty_shell-} seen= rounds=0 polls=0
while [ -t 3 ] && kill -0 "${__pty_shell-$$}"; do
  [ -n "$shell" ] || read -r shell <"$__pty_place/pid"
  doing= also= counts= owner= leader=
  if [ -d /proc/self/task ]; then
    [ -z "$shell" ] || look "$shell"
  else
    doing=unknown
  fi
  [ -z "$doing" ] || doing=$doing$also
  polls=$((polls + 1))
  case $doing in
    *works* | "") now= ;;
    *unknown*) now=$doing$counts$((polls / 4)) ;;
    *) now=$doing$counts ;;
  esac
  if [ "$now" != "$seen" ]; then
    seen=$now rounds=0
  fi
  rounds=$((rounds + 1))
  # A second report says that nothing has happened since the first was printed.
  [ "$rounds" -gt 2 ] || report "$rounds"
  if [ "$rounds" -lt 20 ]; then
    sleep 0.2 || sleep 1
  else
    sleep 1
  fi
done

trap '' HUP
[ -z "$shell" ] || [ -n "${__pty_shell-}" ] || kill -HUP "$shell"
rm -rf "$__pty_place"
