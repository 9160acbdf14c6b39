"""Which of a program's operands are files. Every operand of an unlisted program is a file that it reads.

    none          no operand is a file
    write         it changes them
    write=FLAGS   it changes them if it has one of these flags
    not=FLAGS     it changes nothing if it has one of these
    skip=N        the first N operands are not files
    script=FLAGS  the first operand is a script or a pattern, unless one of these flags gives that
    by=NAME       `operands` has a function of this name for it

The files that flags name are marked in `option_table`.
"""

_SEARCH = "script=-e,-f,--regexp,--file,--files"
_SED = "by=sed script=-e,-f,--expression,--file write=-i,-I,--in-place"
_AWK = "script=-f,-e,--file write=-i"
_NO_FILES = (
    "echo printf : true false export declare typeset local readonly unset set shift read alias unalias type "
    "which whereis hash help man kill pkill pgrep killall sleep seq expr let exit return wait tr date yes "
    "basename dirname printenv eval trap ssh ping host dig gh wget say tmux apt apt-get brew"
)

FILES = {
    **dict.fromkeys(_NO_FILES.split(), "none"),
    "rm": "write",
    "rmdir": "write",
    "unlink": "write",
    "shred": "write",
    "trash": "write",
    "rimraf": "write",
    "touch": "write",
    "mkdir": "write",
    "mkfifo": "write",
    "truncate": "write",
    "tee": "write",
    "sponge": "write",
    "vi": "write",
    "vim": "write",
    "nvim": "write",
    "nano": "write",
    "ed": "write",
    "dos2unix": "write",
    "chmod": "by=chmod write",
    "chown": "skip=1 write",
    "chgrp": "skip=1 write",
    "cp": "by=copy",
    "ln": "by=copy",
    "install": "by=copy",
    "rsync": "by=copy not=-n,--dry-run",
    "scp": "by=copy",
    "ditto": "by=copy",
    "mv": "by=copy write",
    "dd": "by=dd",
    "tar": "by=tar",
    "zip": "by=zip",
    "gzip": "write not=-c,-l,-t,--stdout",
    "gunzip": "write not=-c,-l,-t,--stdout",
    "patch": "write not=--dry-run",
    "find": "by=find",
    "fd": "skip=1",
    "curl": "by=curl",
    "grep": _SEARCH,
    "egrep": _SEARCH,
    "fgrep": _SEARCH,
    "rg": _SEARCH,
    "ag": "skip=1",
    "ack": "skip=1",
    "sed": _SED,
    "gsed": _SED,
    "awk": _AWK,
    "gawk": _AWK,
    "perl": "write=-i",
    "ruby": "write=-i",
    "sd": "skip=2 write not=-p,--preview",
    "jq": "by=jq script=-f,--from-file",
    "yq": "by=yq write=-i,--inplace",
    "prettier": "write=-w,--write",
    "eslint": "write=--fix",
    "gofmt": "write=-w",
    "clang-format": "write=-i",
    "black": "write not=--check,--diff",
    "docker exec": "none",
    "docker run": "none",
    "kubectl": "none",
    "git": "none",
    "git add": "",
    "git blame": "",
    "git commit": "",
    "git diff": "by=revisions",
    "git log": "by=revisions",
    "git show": "by=revisions",
    "git status": "",
    "git grep": _SEARCH,
    "git reset": "",
    "git checkout": "by=checkout write",
    "git restore": "by=restore",
    "git clean": "write not=-n,--dry-run",
    "git rm": "write not=-n,--dry-run,--cached",
    "git mv": "by=copy write not=-n,--dry-run",
}
