#!/bin/sh
# Finds HANDOFF.md, keeps it out of git and names sessions after it. Runs in the project's folder.
# Exit 1 means "no", and exit 2 that something failed.

root=$(git rev-parse --show-toplevel 2>/dev/null) || root=$(pwd -P)
file=$root/HANDOFF.md

has_work() {
  [ -f "$file" ] && sed '1{/^# Handoff/d;}' "$file" | grep -q '[^[:space:]]'
}

exclude() {
  list=$(git rev-parse --git-path info/exclude 2>/dev/null) || return 0
  grep -qsxF /HANDOFF.md "$list" && return
  mkdir -p "${list%/*}" || return
  # The list's last line may lack its line break.
  if [ -n "$(tail -c 1 "$list" 2>/dev/null)" ]; then echo >>"$list"; fi
  echo /HANDOFF.md >>"$list"
}

# The session's own title, else the file's heading, else the repository's name.
name() {
  heading=$(sed -n '1s/^# Handoff: *//p' "$file" 2>/dev/null | tr -d '\r')
  printf '%s\n' "${1:-${heading:-${root##*/}}}"
}

# login becomes login-2, and login-2 becomes login-3. A longer number, as in bug-404, is no counter.
successor() {
  case $1 in
  *-[2-9] | *-1[0-9]) printf '%s\n' "${1%-*}-$((${1##*-} + 1))" ;;
  *) printf '%s\n' "$1-2" ;;
  esac
}

case $1 in
path) printf '%s\n' "$file" ;;
find) has_work && printf '%s\n' "$file" ;;
tidy)
  [ "$2" -ef "$file" ] || exit 1
  has_work || { rm -f "$file" && exit 1; }
  exclude || exit 2
  ;;
name) name "$2" ;;
names) has_work && name "$2" && successor "$(name "$2")" ;;
esac
