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
# 32-bit Raspberry Pi OS has a 64-bit kernel. It serves only if the 64-bit libraries have been added.
case $(getconf LONG_BIT 2>/dev/null || head -c 5 /bin/sh) in
32 | *ELF"$(printf '\001')") [ -e /lib/ld-linux-aarch64.so.1 ] && [ -e /usr/lib/aarch64-linux-gnu/libstdc++.so.6 ] || say 32-bit ;;
esac 2>/dev/null
say file /proc/cpuinfo && cat /proc/cpuinfo 2>/dev/null
# Files of one line are read without starting a program, as a server has hundreds.
send() { for file; do read -r line 2>/dev/null <"$file" && say file "$file" && echo "$line"; done; }
pages=/sys/kernel/mm/transparent_hugepage
send $pages/enabled $pages/hpage_pmd_size $pages/hugepages-2048kB/enabled /sys/devices/system/node/node*/cpulist
sve=/proc/sys/abi/sve_default_vector_length # `read` takes a byte at a time, and would get only the first
[ -r $sve ] && say file $sve && cat $sve
kinds=
for cpu in /sys/devices/system/cpu/cpu[0-9] /sys/devices/system/cpu/cpu[0-9][0-9]*; do
  capacity= model=
  { read -r capacity <"$cpu/cpu_capacity"; read -r model <"$cpu/regs/identification/midr_el1"; } 2>/dev/null
  case $kinds in *"($capacity $model)"*) continue ;; esac
  kinds="$kinds($capacity $model)"
  send "$cpu/cpu_capacity" "$cpu/cpufreq/cpuinfo_max_freq"
  for index in "$cpu"/cache/index*; do send "$index/level" "$index/size" "$index/type"; done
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
