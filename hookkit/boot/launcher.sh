#!/bin/sh
# hookkit @VERSION@: this script, followed by a zip archive. Edit rules.toml, not this file.
trap 'exit "${HOOKKIT_UNSTARTED:-1}"' EXIT # Only a failure to start gets this far. A guard asks for status 2.
case $XDG_CACHE_HOME:$HOME in
/*) _hk_cache=$XDG_CACHE_HOME/hookkit/@BUILD@ ;;
*:/*) _hk_cache=$HOME/.cache/hookkit/@BUILD@ ;;
*) _hk_cache=/dev/null/none ;;
esac
_hk_cold='import os,sys;sys.path.insert(0,os.path.realpath(sys.argv[3])+"/site-packages")
b=sys.argv[3]
try:from hookkit.boot.cold import start;start()
except Exception as e:print(f"hookkit: cannot start {b}: {e!r}",file=sys.stderr);sys.exit(int(os.environ.get("HOOKKIT_UNSTARTED") or 1))'
# Python may set LC_CTYPE for itself, so it is told what the user had.
if [ -O "$_hk_cache/python" ] && IFS= read -r _hk_python <"$_hk_cache/python" &&
  [ -f "$_hk_python" ] && [ -x "$_hk_python" ] && ! [ "$_hk_python" -nt "$_hk_cache/python" ]; then
  exec "$_hk_python" -I -S -X utf8 -c 'import sys,marshal,_imp
try:
 f=open(sys.argv[1]+"/image","rb");h=f.read(8);b=f.read(int.from_bytes(f.read(3),"big"))
 assert h==_imp.source_hash(sys.hexversion,b)
except Exception:b=sys.argv[4]
else:b=marshal.loads(b)
exec(b)' "$_hk_cache" "${LC_CTYPE+=$LC_CTYPE}" "$0" "$_hk_cold" "$@"
fi
_hk_none="hookkit: needs Python 3.9 or later, and found none on PATH"
# Under Git Bash the archive sees to the cache. A Python that has its DLL beside it need not be tried first.
if [ "$OS" = Windows_NT ] && [ -n "$USERPROFILE" ]; then
  _hk_start() {
    [ -f "$_hk_python" ] && exec "$_hk_python" -I -S -X utf8 -c 'import sys,zipimport
del sys.argv[0]
try:exec(zipimport.zipimporter(sys.argv[0]).get_data("__main__.py"))
except Exception as e:import os;print(f"hookkit: cannot start {sys.argv[0]}: {e!r}",file=sys.stderr);sys.exit(int(os.environ.get("HOOKKIT_UNSTARTED") or 1))' "$0" "$@"
  }
  { IFS= read -r _hk_python <"${XDG_CACHE_HOME:-$USERPROFILE/.cache}/hookkit/python"; } 2>/dev/null && _hk_start "$@"
  for _hk_name in python py python3; do
    _hk_path=$PATH:
    while [ -n "$_hk_path" ]; do
      _hk_folder=${_hk_path%%:*} _hk_path=${_hk_path#*:}
      _hk_python=$_hk_folder/$_hk_name.exe
      case $_hk_folder in /*) [ -f "$_hk_python" ] || continue ;; *) continue ;; esac
      for _hk_dll in "$_hk_folder"/python39.dll "$_hk_folder"/python3[1-9][0-9].dll; do
        [ -f "$_hk_dll" ] && _hk_start "$@"
      done
      "$_hk_python" -I -S -c 'import sys;sys.exit(sys.version_info<(3,9))' </dev/null >/dev/null 2>&1 && _hk_start "$@"
    done
  done
  echo "$_hk_none" >&2
  exit 1
fi
# Until Apple's developer tools are installed, its python3 is a stub that opens a dialog. xcode-select -p opens none.
_hk_is_stub() {
  for _hk_folder in "${1%/*}" /usr/bin; do
    [ -x "$_hk_folder/xcode-select" ] || continue
    _hk_tools=$("$_hk_folder/xcode-select" -p </dev/null 2>/dev/null) && [ -d "$_hk_tools" ] && return 1
    [ "$1" -ef "$_hk_folder/python3" ] && return
  done
  # A shim that leads to the stub shows it only when run. That is remembered until it changes, or `doctor` runs.
  [ "$2" != doctor ] && [ -O "$_hk_note" ] && ! [ "$1" -nt "$_hk_note" ]
}
_hk_find() {
  _hk_remedy=
  for _hk_name in python3 python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 python3.9 python; do
    _hk_path=$PATH:
    while [ -n "$_hk_path" ]; do
      _hk_try=${_hk_path%%:*}/$_hk_name _hk_path=${_hk_path#*:}
      # A relative folder on PATH would run code from the working directory.
      case $_hk_try in /*/*) [ -x "$_hk_try" ] || continue ;; *) continue ;; esac
      _hk_note=$_hk_cache/stubs$_hk_try
      _hk_is_stub "$_hk_try" "$1" && _hk_remedy=$_hk_apple && continue
      _hk_python=$("$_hk_try" -I -S -c 'import os,sys
if sys.version_info>=(3,9):import zlib;sys.stdout.buffer.write(b"<python>"+os.fsencode(os.path.realpath(sys.executable))+b"</python>")' </dev/null 2>&1)
      case $_hk_python in
      *'<python>/'*) _hk_python=${_hk_python#*'<python>'} && _hk_python=${_hk_python%'</python>'*} && return ;;
      *xcode-select* | *xcrun:*)
        _hk_remedy=$_hk_apple
        (umask 077 && command -p mkdir -p "${_hk_note%/*}" && : >"$_hk_note") 2>/dev/null ;;
      esac
    done
  done
  return 1
}
_hk_apple=". python3 is only Apple's stub: run \`xcode-select --install\`, or \`brew install python\`"
# Code that is compiled without the columns for tracebacks is smaller, and so quicker to load.
_hk_find "$1" && exec "$_hk_python" -I -S -X utf8 -Xno_debug_ranges -c "$_hk_cold" \
  "$_hk_cache" "${LC_CTYPE+=$LC_CTYPE}" "$0" "$_hk_cold" "$@"
echo "$_hk_none$_hk_remedy" >&2
exit 1
