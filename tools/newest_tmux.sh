#!/usr/bin/env bash
# Unpacks the tmux of Debian's next release, with the libraries that it needs, into the folder $1.
# The system's own packages and package lists are left alone.
set -euo pipefail
mkdir -p "$1/bin"
prefix=$(cd "$1" && pwd -P)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
mkdir -p lists/partial archives/partial
touch status
echo 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian testing main' >list
apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/list" -o Dir::Etc::sourceparts=- -o "Dir::Cache=$work"
  -o "Dir::State::lists=$work/lists" -o "Dir::State::status=$work/status" -o Debug::NoLocking=1)
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends tmux
for package in archives/*.deb; do
  dpkg-deb -x "$package" "$prefix"
done
loader=$(echo "$prefix"/usr/lib/*-linux-gnu/ld-linux*)
cat >"$prefix/bin/tmux" <<WRAPPER
#!/bin/sh
exec "$loader" --library-path "${loader%/*}" "$prefix/usr/bin/tmux" "\$@"
WRAPPER
chmod +x "$prefix/bin/tmux"
