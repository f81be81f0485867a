# Runs on the board for as long as one torchpkg command does, in any POSIX shell.
# It describes the machine, waits for its turn, and makes a working folder. When its input ends or falls silent, it
# stops what the command started and removes that folder.
# Arguments: what marks its lines, the cache's parent or nothing, and the seconds of silence.
mark=$1 silence=$3
umask 077
say() { printf '\n%s %s\n' "$mark" "$*"; }

say machine "$(uname -s -m)"
say glibc
getconf GNU_LIBC_VERSION 2>/dev/null ||
  for libc in /lib64/libc.so.6 /lib/*-linux-gnu/libc.so.6 /lib/libc.so.6; do "$libc" 2>/dev/null && break; done
cpu=/sys/devices/system/cpu/cpu0
for file in /proc/cpuinfo /sys/kernel/mm/transparent_hugepage/enabled /sys/devices/system/node/node1/cpulist \
  $cpu/cpufreq/cpuinfo_max_freq $cpu/cache/index*/level $cpu/cache/index*/size $cpu/cache/index*/type; do
  if [ -r "$file" ]; then say file "$file" && cat "$file" 2>/dev/null; fi
done
command -v tar >/dev/null || { say lacks tar && exit; }

# A process is named with its start time, since a number is used again.
name_of() {
  read -r status 2>/dev/null <"/proc/$1/stat" || return
  set -- "$1" ${status##*) }
  echo "$1-${21}"
}
is_alive() { [ -n "$1" ] && [ "$(name_of "${1%-*}")" = "$1" ]; }
me=$(name_of $$)
ticket=/tmp/torchpkg-turn.$me work=

leave() {
  trap '' HUP INT PIPE TERM
  if [ -n "$work" ]; then
    # Under its new name, no job can be added.
    mv "$work/jobs" "$work/ended"
    for job in "$work"/ended/*; do kill -9 "${job##*.}" && rm -f "/tmp/perf-${job##*.}.map"; done
    rm -rf "$work"
  fi
  rm -f "$ticket"
} 2>/dev/null
trap leave EXIT
trap exit HUP INT PIPE TERM

# Commands take turns, whatever their accounts, or they would spoil each other's times. Whoever sees another's ticket
# beside their own steps back.
while :; do
  (set -C && true >"$ticket") 2>/dev/null
  other=
  for each in /tmp/torchpkg-turn.*; do
    if [ "$each" = "$ticket" ]; then continue; fi
    if is_alive "${each##*.}"; then other=${each##*.}; else rm -f "$each" 2>/dev/null; fi
  done
  [ -n "$other" ] || break
  rm -f "$ticket"
  say waiting "${other%-*}" || exit
  if [ "${other%-*}" -lt $$ ]; then sleep 2; else sleep 1; fi
done

cache=${2:-${XDG_CACHE_HOME:-$HOME/.cache}}/torchpkg-$(id -u)
node=$(uname -n)
if ! { mkdir -p "$cache" && [ -O "$cache" ] && cd "$cache"; }; then say unusable "$cache" && exit; fi
# Machines may share a home folder, and each knows only its own processes.
for each in "work/$node"@*; do is_alive "${each##*@}" || rm -rf "$each"; done
work=work/$node@$me
if ! mkdir -p "$work/jobs"; then say unusable "$cache" && exit; fi

# The watchdog's sleep is a job, and it ends with that. A signal could reach it before it had set a trap.
(
  while :; do
    sleep "$silence" &
    true >"$work/jobs/watchdog.$!" || { kill -9 $!; exit; }
    wait $! || exit
    rm "$work/jobs/watchdog.$!"
    rm "$work/heard" || kill $$ || exit
  done
) </dev/null >/dev/null 2>&1 &

say cache "$(pwd -P)"
say work "$work"
say ready
while read -r _; do true >"$work/heard"; done
