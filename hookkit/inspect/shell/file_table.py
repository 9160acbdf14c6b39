"""Which of a program's operands are files. It reads them, unless its row says otherwise.

    text          no word is a file
    none          no operand is a file, though a flag's value or a subcommand's operand may be
    write         it changes them
    write=FLAGS   it changes them if it has one of these flags
    not=FLAGS     it changes nothing if it has one of these
    whole         a folder that it changes goes with all its contents; `whole=FLAGS` as for `write`
    carries       a folder that it copies or moves arrives with its contents; `carries=FLAGS` likewise
    follows       it takes a link to a folder for that folder
    skip=N        the first N operands are not files
    script=FLAGS  the first operand is a script or a pattern, unless one of these flags gives that
    suffix        as in BSD sed, `-i` may take the next word
    by=NAME       `operand_readers` has a function of this name for it

An unlisted program reads each operand that has a dot or a slash, or exists. The files that flags name are
marked in `option_table`.
"""

_SEARCH = "script=-e,-f,--regexp,--file,--files"
_SED = "suffix script=-e,-f,--expression,--file write=-i,-I,--in-place"
_AWK = "script=-f,-e,--file write=-i"
_TEXT = (
    "echo printf : true false export declare typeset local readonly unset set shift read alias unalias type "
    "which whereis hash help man kill pkill pgrep killall sleep seq expr let exit return wait tr date yes "
    "basename dirname printenv eval trap ping host dig say tmux apt apt-get brew just gradle gradlew "
    "systemctl"
)
_NO_OPERANDS = "ssh gh wget make npm mvn xcodebuild"
_GIT_SHOWING = "diff log show cat-file archive format-patch whatchanged diff-tree diff-index diff-files"
_READING = "cat head tail less more bat ls tree wc diff cmp sort uniq cut stat file du cd pushd xxd od base64"

FILES = {
    **dict.fromkeys(_READING.split(), ""),
    **dict.fromkeys(_TEXT.split(), "text"),
    **dict.fromkeys(_NO_OPERANDS.split(), "none"),
    "rm": "write whole=-r,-R,--recursive",
    "rmdir": "write",
    "unlink": "write",
    "shred": "write",
    "trash": "write whole",
    "rimraf": "write whole",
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
    "chmod": "by=chmod write follows whole=-R,--recursive",
    "chown": "skip=1 write whole=-R,--recursive",
    "chgrp": "skip=1 write whole=-R,--recursive",
    "cp": "by=copy carries=-r,-R,-a,--recursive,--archive",
    "ln": "by=copy",
    "install": "by=copy",
    "rsync": "by=copy carries=-r,-a,--recursive,--archive whole=--delete not=-n,--dry-run",
    "scp": "by=copy carries=-r",
    "ditto": "by=copy carries",
    "mv": "by=copy write whole carries",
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
    "ruff": "write=--fix",
    "ruff format": "write not=--check,--diff",
    "black": "write not=--check,--diff",
    "docker exec": "none",
    "docker run": "none",
    "docker compose": "none",
    "docker-compose": "none",
    "kubectl": "none",
    "git": "none",
    "git add": "",
    "git annotate": "",
    "git blame": "",
    "git clone": "skip=1 write",
    "git commit": "",
    **{f"git {name}": "by=revisions" for name in _GIT_SHOWING.split()},
    "git status": "",
    "git grep": _SEARCH,
    "git reset": "",
    "git checkout": "by=checkout whole",
    "git restore": "by=restore whole",
    "git clean": "write not=-n,--dry-run",
    "git rm": "write whole=-r not=-n,--dry-run,--cached",
    "git mv": "by=copy write whole carries not=-n,--dry-run",
}
