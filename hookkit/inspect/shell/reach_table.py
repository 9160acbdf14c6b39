"""What lets a command reach further than its name says, and so must be named for `allow` to cover it.

A flag reaches if it writes a file, runs a program, or points at other configuration or another server.
Those that `option_table` marks `>` or `@`, or that `file_table` lists after `write=`, are not repeated here.

A row is a program, or a program and its subcommand, which adds to the program's row:

    FLAG           it reaches
    !FLAG          it does not, whatever its name suggests
    !FLAG=VALUES   it does not with one of these values
    all            no other flag reaches. Without it, a long flag is judged by its name.
    data           its operands are files or text, and never a subcommand, a target or a script
    assigns        an operand NAME=VALUE changes what it runs
"""

_HARMLESS = (
    ": true false echo printf test [ pwd cd cat tac nl head tail wc ls cut tr paste column comm join uniq "
    "rev fold seq cmp stat du df basename dirname realpath readlink which type whoami id uname ps pgrep "
    "sleep od hexdump strings md5sum sha1sum sha256sum shasum grep egrep fgrep jq rm rmdir mkdir "
    "touch chmod chown tee cp mv ln"
)
_GIT_HARMLESS = "status blame rev-parse ls-files ls-tree describe merge-base check-ignore add rm mv branch"
_GIT_DIFFS = "diff log show shortlog rev-list reflog whatchanged diff-tree diff-index diff-files stash"
_GIT_REMOTES = "fetch pull push ls-remote"
_FORMATS = "json*,yaml*,wide,name,text,table,tsv,none,go-template=*,custom-columns=*"
_FORMAT = f"!-o={_FORMATS} !--output={_FORMATS}"
_PACKAGES = "--call --node-options --git --cafile !--workspace !--save !--save-dev !--save-exact"
_ENGINE = "-H -c --tlscacert --tlscert --tlskey --connection"
_COMPOSE = "-f --file"
_COMPILER = "data -B -wrapper -specs -Xclang -Xlinker -MF"
_AWK = "-f -e -E -l -o -p -d --file"

REACH = {
    **dict.fromkeys(_HARMLESS.split(), "all data"),
    **{f"git {name}": "all" for name in _GIT_HARMLESS.split()},
    **{f"git {name}": "all --output --ext-diff --textconv !--text" for name in _GIT_DIFFS.split()},
    **{f"git {name}": "--repo !--set-upstream" for name in _GIT_REMOTES.split()},
    "git": "",
    "git cat-file": "all --textconv --filters",
    "git clone": "-c -u --template",
    "git config": "-f -e --file --edit --blob",
    "git difftool": "-x -t",
    "git format-patch": "-o",
    "git grep": "all -O --open-files-in-pager --textconv !--text",
    "git rebase": "-x",
    "gh": "-w --web !--repo !--log !--log-failed !--user !--template",
    # Files and text
    "sort": "all data -T --compress-program --temporary-directory",
    "diff": "all data -l --paginate",
    "tree": "all data -R",
    "file": "all data -C -m --compile --magic-file",
    "date": "all data -s --set",
    "base64": "all data -o --output",
    "less": "data -o -O -k",
    "rg": "all data --pre --hostname-bin",
    "ag": "all data --pager",
    "fd": "all data -x -X --exec --exec-batch",
    "find": "all data -delete -exec -execdir -ok -okdir",
    "sed": "all -f --file",
    "gsed": "all -f --file",
    "awk": _AWK,
    "gawk": _AWK,
    "yq": "data -s --split-exp",
    "tar": "data -I -F -C -g --checkpoint-action --listed-incremental --remove-files !--file",
    "zip": "data -T -O -m",
    "unzip": "all data",
    "rsync": "data -e -M -T --rsync-path",
    "man": "data -P -H -C -M --html",
    # The network
    "curl": (
        "data -O -J -K -x --remote-name --trace --trace-ascii --stderr --libcurl --cookie-jar --dump-header "
        "--connect-to --resolve --socks4 --socks4a --socks5 --hsts --alt-svc !--user-agent !--location"
    ),
    "wget": "data -e -a -i -B",
    "ssh": "-o -F -J -L -R -D -W -S -I",
    "scp": "data -o -F -J -S -D",
    "psql": "-c -f -h -p -d -L -U --file --dbname",
    "mysql": "-e -h -P -S -u --tee",
    "redis-cli": "-h -p -s -u --rdb",
    "kubectl": f"-s -k --as --as-group --as-uid --raw --kuberc --kustomize {_FORMAT} !--filename !--prefix",
    "helm": f"--post-renderer {_FORMAT}",
    "aws": f"--ca-bundle {_FORMAT}",
    "az": _FORMAT,
    "docker": _ENGINE,
    "podman": _ENGINE,
    "docker build": "-f -o --file",
    "docker save": "-o",
    "docker export": "-o",
    "docker exec": "-e",
    "docker run": "-e -v --volume --mount",
    "docker compose": _COMPOSE,
    "docker-compose": f"{_ENGINE} {_COMPOSE}",
    "docker compose logs": "!-f",
    "docker-compose logs": "!-f",
    "terraform": "-state -backup -var-file",
    "tofu": "-state -backup -var-file",
    # Builds, tests and packages
    "make": "assigns -f -I -E -t --file",
    "just": "assigns -f -d -c --set",
    "mvn": "-f -s -gs -D -l",
    "gradle": "-I -b -c -p -D -g",
    "gradlew": "-I -b -c -p -D -g",
    "go": "-w -overlay -ldflags -gcflags -trace -toolexec",
    "cargo": "-Z !--profile !--bin !--workspace",
    "swift": "-Xswiftc -Xcc !--configuration",
    "xcodebuild": "!-configuration !-destination",
    "gcc": _COMPILER,
    "g++": _COMPILER,
    "cc": _COMPILER,
    "clang": _COMPILER,
    "clang++": _COMPILER,
    "npm": _PACKAGES,
    "pnpm": _PACKAGES,
    "yarn": _PACKAGES,
    "npx": "-p -c --package --call",
    "pip": "-i -f -t --python --find-links --src !--user",
    "uv": "-i -f -w --with --with-editable --with-requirements --from --find-links",
    "uvx": "-i -f -w --with --with-editable --with-requirements --from --find-links",
    "pytest": (
        "data -c -o -p !-p=no:* --basetemp --debug --pastebin --pdbcls --html --tx !--co !--import-mode "
        "!--cov-report=term,term-missing* !--setup-show !--cache-clear"
    ),
    "mypy": "data -c",
    "pyright": "data -p",
    "ruff": "-o --add-noqa",
    "black": "data",
    "flake8": "data",
    "pylint": "data",
    "shellcheck": "data",
    "shfmt": "data -w",
    "gofmt": "data",
    "tsc": "data -p -b --init",
    "eslint": "data -c -o --parser --init",
    "prettier": "data",
    "jest": "data -c -u --reporters --transform --preset",
    "vitest": "-c -u -r",
    "rspec": "data -r -o -O -I",
    # Interpreters. `interpreters` has the flags that give them code.
    "python": "all -i",
    "node": "-r -i --inspect --inspect-brk",
    "perl": "all -M -m -I -d -x",
    "ruby": "-r -I -x",
    "php": "-c -d -S -z",
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "ash", "ksh"), "all --rcfile --init-file"),
}

# A flag reaches if its name has one of these anywhere, as `--kubeconfig` and `--toolexec` do,
STEMS = (
    "output outfile outdir outpath logfile write save export dump report junit inplace overwrite snapshot "
    "exec eval command program script plugin extension loader require import preload hook editor pager "
    "browser shell helper wrapper runner launcher interpreter compiler linker entrypoint uploadpack "
    "receivepack config settings profile manifest rcfile makefile justfile defaults credential certificate "
    "kubeconfig userconfig globalconfig directory chdir workdir rootdir server host endpoint registry proxy "
    "remote cluster context socket address mirror gateway backend destination"
)
# or is made with one of these, as `--log-file` and `--baseUrl` are. Either may be cut short at the end.
WORDS = (
    "out dest file dir path folder cwd root home prefix cache log into fix update edit emit cmd cmds "
    "tool bin driver rsh ssh load setup conf cfg rc ini env project url uri addr port api index "
    "token user username password cert cacert insecure tls connect dsn database db"
)
# Endings that a one-word name may have: `--modfile`, `--vettool`.
ENDINGS = ("file", "files", "dir", "dirs", "path", "paths", "url", "cmd", "tool", "rc", "conf")
# A name that starts or ends with one of these only chooses how, or whether, something is done.
HARMLESS_FIRST = ("no", "skip", "disable", "without", "show", "list", "exclude", "ignore")
HARMLESS_LAST = ("format", "level", "style", "timeout", "version", "width", "pattern", "patterns")
HARMLESS_NAMES = "global outputonfailure description files"
# Words in their own right, and not one of the above cut short.
WHOLE_WORDS = "run help link page wrap back end use add default work make over just to compile ext"
# For a program with no row: the letters that reach by custom, and those that do so with a value.
LETTERS = "oOwi"
LETTERS_WITH_VALUE = "cCefH"
# These are one flag, and not a run of letters.
SPELT_OUT = ("-verbose", "-version", "-help", "-quiet", "-json", "-check")
