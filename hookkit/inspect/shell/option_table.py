"""How programs read their options. A row is a program, or a program and its subcommands.

After a flag comes what its value is:

    =  text      <  a file that is read      >  a file that is written      @  a folder to work in
    ?  text, only if attached                (nothing)  it takes none

A row may also hold these words:

    all     no other flag takes a value. Without it, the word after an unlisted flag may be one.
    long    `-name` is one flag, not four letters
    abbr    a long flag may be shortened
    first   its own options end at the first operand
    sub     the first operand is a subcommand, which keeps these options
    sub!    the same, but the subcommand has only its own
"""

_SHELL = "all first -o= -O= --rcfile< --init-file<"
_GREP = (
    "all -e= -f< -m= -A= -B= -C= -d= -D= --regexp= --file< --max-count= --after-context= --before-context= "
    "--context= --include< --exclude= --exclude-dir= --exclude-from< --label="
)
_COPY = "all abbr -t= -S= --target-directory= --suffix= --recursive --force"
_AWK = "all first -F= -v= -f< -i= -e= --file< --assign= --field-separator="
_TIMEOUT = "all first -s= -k= --signal= --kill-after="
_NPX = "all first -p= -c= -w= --package= --call= --workspace= --registry= --cache="
_UV = (
    "all first -p= -w= --python= --with= --with-editable= --with-requirements< --from= --extra= --group= "
    "--no-group= --only-group= --package= --env-file< --index= --index-url= --extra-index-url= "
    "--default-index= --directory@ --project= --config-file< --cache-dir= --color= --exclude-newer="
)
_CONDA = "all first -n= -p= --name= --prefix= --cwd@"
_COMPOSE = "sub! -f< -p= --file< --project-name= --profile= --env-file< --project-directory="
_CONTAINER = "first -e= -v= -p= -w= -u= --env= --volume= --name= --workdir= --user= --env-file< -i -t -d --rm"
_ENGINE = "sub! -H= -c= -l= --host= --context= --config= --log-level="
_MESSAGE = "-m= -F< --message= --file< -S? --gpg-sign?"
_HISTORY = "-n= -S= -G= -L= -O< -U? -M? -C? -B? --grep= --author= --since= --until= --format? --output>"
_MERGING = "-s= -X= --strategy= --strategy-option= --no-verify --no-verify-signatures"

OPTIONS = {
    "git": "all sub! -C@ -c= --git-dir= --work-tree= --namespace= --config-env= --exec-path?",
    "git add": "all abbr --all --force --update --patch --chmod= --pathspec-from-file<",
    "git am": "all abbr --no-verify -S? -C= -p= --directory= --exclude= --include=",
    "git annotate": "all -L=",
    "git archive": "all -o> --output> --format= --prefix= --remote= --exec=",
    "git bisect": "sub",
    "git bisect run": "all first",
    "git blame": "all -L=",
    "git branch": "all abbr -u= --set-upstream-to= --sort= --format= --points-at= --delete --force --move",
    "git cat-file": "all",
    "git checkout": (
        "all abbr -b= -B= -U= --orphan= --conflict= --pathspec-from-file< --force --patch --ours --theirs "
        "--merge --detach --track? --overlay --pathspec-file-nul"
    ),
    "git cherry-pick": "all -m= -X= -S? --mainline= --strategy=",
    "git clean": "all abbr -e= --exclude= --force --dry-run --interactive",
    "git clone": "all -b= -o= -c= -j= -u= --branch= --origin= --depth= --config= --filter= --reference=",
    "git commit": (
        f"all abbr {_MESSAGE} -C= -c= -t< -u? --author= --date= --fixup= --squash= --reuse-message= "
        "--reedit-message= --template< --cleanup= --trailer= --pathspec-from-file< --no-verify --no-verbose "
        "--amend --all --allow-empty --allow-empty-message --dry-run"
    ),
    "git config": "all -f< --file< --type= --default=",
    "git diff": f"all {_HISTORY}",
    "git diff-files": f"all {_HISTORY}",
    "git diff-index": f"all {_HISTORY}",
    "git diff-tree": f"all {_HISTORY}",
    "git format-patch": f"all {_HISTORY} -o= --output-directory=",
    "git whatchanged": f"all {_HISTORY}",
    "git fetch": "all -j= -o= --depth= --deepen= --filter= --upload-pack=",
    "git grep": _GREP,
    "git log": f"all {_HISTORY}",
    "git merge": f"all abbr {_MESSAGE} {_MERGING} --into-name=",
    "git mv": "all",
    "git pull": f"all abbr {_MERGING} -S? --depth=",
    "git push": (
        "all abbr -o= --push-option= --repo= --receive-pack= --exec= --force --force-with-lease? "
        "--force-if-includes --follow-tags --mirror --delete --dry-run --no-verify --no-verbose --tags --all"
    ),
    "git rebase": f"all abbr {_MERGING} -x= -C= -S? --exec= --onto= --interactive",
    "git remote": "sub",
    "git reset": "all abbr --hard --soft --mixed --merge --keep --pathspec-from-file<",
    "git restore": "all abbr -s= --source= --conflict= --pathspec-from-file< --staged --worktree --patch",
    "git revert": "all -m= -X= -S? --mainline= --strategy=",
    "git rm": "all abbr --cached --force --dry-run",
    "git show": f"all {_HISTORY}",
    "git stash": "all sub -m= --message= --pathspec-from-file<",
    "git status": "all -u?",
    "git submodule": "all sub",
    "git submodule foreach": "all first",
    "git switch": "all abbr -c= -C= --create= --force-create= --orphan= --force --discard-changes",
    "git tag": f"all {_MESSAGE} -u= -n? --sort= --format= --points-at=",
    "git worktree": "all sub -b= -B= --reason=",
    "gh": (
        "sub -R= -t= -b= -F= -f= -H= -X= -q= -B= -l= --repo= --title= --body= --body-file< --method= --jq= "
        "--json= --base= --head= --label= --field= --raw-field= --header= --notes= --search= --input<"
    ),
    # Files and text
    "rm": "all abbr --recursive --force --no-preserve-root",
    "cp": _COPY,
    "mv": _COPY,
    "ln": _COPY,
    "install": f"{_COPY} -m= -o= -g= --mode= --owner= --group=",
    "cat": "all",
    "ls": "all -I= --ignore= --hide=",
    "tee": "all",
    "mkdir": "all -m= --mode=",
    "touch": "all -d= -t= -r< --date= --reference<",
    "truncate": "all -s= -r< --size= --reference<",
    "shred": "all -n= -s=",
    "chmod": "all --reference<",
    "chown": "all --reference<",
    "head": "all -n= -c= --lines= --bytes=",
    "tail": "all -n= -c= -s= --lines= --bytes= --pid=",
    "cut": "all -d= -f= -c= -b= --delimiter= --fields=",
    "sort": "all -o> -k= -t= -S= -T= --output> --key= --field-separator=",
    "uniq": "all -f= -s= -w=",
    "diff": "all -x= -X< -I= -U= -C= -L= --exclude= --label=",
    "tree": "all -I= -P= -L= -o>",
    "du": "all -d= -I= --exclude= --max-depth=",
    "stat": "all -c= --format= --printf=",
    "grep": _GREP,
    "egrep": _GREP,
    "fgrep": _GREP,
    "rg": f"{_GREP} -g< -t= -T= -r= -j= -M= -E= --glob< --iglob< --type= --type-not= --replace= --max-depth=",
    "ag": "all -A= -B= -C= -G= -g= -m= --ignore= --ignore-dir=",
    "sed": "all abbr -e= -f< -i? -I? --expression= --file< --in-place?",
    "gsed": "all abbr -e= -f< -i? --expression= --file< --in-place?",
    "awk": _AWK,
    "gawk": _AWK,
    "perl": "all first -e= -E= -i? -I= -M? -m? -F? -x?",
    "ruby": "all first -e= -i? -I= -r= -F? -C@",
    "php": "all first -r= -R= -B= -E= -f< -F< -d= -c= -S= -t= -z=",
    "node": "first -e= -p= -r= --eval= --print= --require= --import= --env-file<",
    "jq": "all -f< -L= --from-file< --indent= --arg= --argjson= --slurpfile= --rawfile=",
    "yq": "all -o= -p= -I= --output-format= --input-format=",
    "patch": "all -i< -o> -d@ -p= -r> --input< --output> --directory@",
    "tar": "all -f= -C= -T< -X< -I= --file= --directory= --exclude= --files-from< --strip-components=",
    "zip": "all -x= -i= -P=",
    "unzip": "all -d> -x= -P=",
    "rsync": "all -e= -f= --rsh= --exclude= --include= --filter= --exclude-from< --files-from<",
    "find": (
        "all long -name= -iname= -path= -ipath= -wholename= -regex= -iregex= -type= -maxdepth= -mindepth= "
        "-mtime= -mmin= -atime= -amin= -ctime= -cmin= -size= -perm= -user= -group= -newer< -newermt= "
        "-printf= -fprint> -fprint0> -fls> -fprintf> -lname= -links= -inum= -regextype="
    ),
    "fd": "all -e= -t= -E= -d= -S= --extension= --type= --exclude= --max-depth=",
    # The network
    "curl": (
        "all -o> -T< -K< -D> -c> -X= -H= -d= -F= -u= -A= -e= -b= -m= -w= -x= -r= -C= -E= --output> "
        "--upload-file< --config< --request= --header= --data= --data-raw= --data-binary= --data-urlencode= "
        "--json= --form= --user= --user-agent= --max-time= --connect-timeout= --retry= --write-out= --url= "
        "--proto= --proxy= --cert= --key= --cacert="
    ),
    "wget": "all -O> -o> -P> -i< -t= -T= -U= -e= --output-document> --post-file< --header=",
    "ssh": "all first -i< -F< -p= -l= -o= -L= -R= -D= -J= -b= -c= -E> -S= -W=",
    "scp": "all -i= -F< -P= -o= -J= -l= -c= -S=",
    # Builds, packages and clouds
    "make": "-C@ -f< -I= -o= -W= -s -k -B -n --directory@ --file< --makefile<",
    "xcodebuild": (
        "long -quiet -scheme= -project< -workspace< -target= -configuration= -destination= -sdk= -arch= "
        "-derivedDataPath= -resultBundlePath> -archivePath= -exportPath> -exportOptionsPlist< -xcconfig< "
        "-testPlan= -toolchain= -jobs= -enableCodeCoverage= -parallel-testing-enabled= -only-testing= "
        "-skip-testing= -clonedSourcePackagesDirPath="
    ),
    "swift": "long sub -c= --configuration= --package-path@ --product= --target= --filter= -Xswiftc= -Xcc=",
    "swiftc": "long -o>",
    "go": "long sub -C@ -o> -run= -tags= -ldflags=",
    "java": "long -cp= -classpath=",
    "javac": "long -cp= -d>",
    "mvn": "long -f< -pl=",
    "plutil": "long -o>",
    "sqlite3": "long",
    "packer": "long sub",
    "g++": "long -o>",
    "clang++": "long -o>",
    "gcc": "long -o>",
    "clang": "long -o>",
    "cc": "long -o>",
    "ffmpeg": "long -i<",
    "openssl": "long sub -in< -out> -keyout>",
    "terraform": "long sub -chdir@ -var= -var-file< -target= -out>",
    "tofu": "long sub -chdir@ -var= -var-file< -target= -out>",
    "cargo": "sub -p= -j= -F= -Z= -C@ --package= --features= --target= --manifest-path< --config= --color=",
    "pip": "sub -r< -c< -e= -i= --requirement< --index-url=",
    "ruff": "sub --config= --select= --ignore=",
    "ruff format": "all",
    "pytest": "-k= -m= -p= -c< -o= -n= -W= -r= -q -v -x -s --ignore= --deselect=",
    "docker": _ENGINE,
    "docker compose": _COMPOSE,
    "docker-compose": _COMPOSE,
    "docker exec": _CONTAINER,
    "docker run": _CONTAINER,
    "podman": _ENGINE,
    "kubectl": (
        "sub -n= -o= -l= -c= -s= --namespace= --context= --cluster= --user= --server= --kubeconfig< "
        "--output= --selector= --container= --filename< -A --all-namespaces"
    ),
    "helm": "sub -n= -f< --namespace= --kube-context= --values< --set=",
    "aws": "sub --profile= --region= --output= --endpoint-url= --query=",
    "psql": "all -c= -d= -h= -p= -U= -v= -f< -o> -F= -P= --command= --dbname= --host= --file<",
    "mysql": "all -e= -h= -u= -P= -D= -p? --execute=",
    "npm": "sub -w= -C@ --prefix@ --workspace= --registry= --loglevel= -g --global -s --silent -D -y",
    "npm exec": _NPX,
    "npm x": _NPX,
    "pnpm": "all sub -C@ -F= --dir@ --filter= --reporter= --package=",
    "pnpm exec": "first",
    "pnpm dlx": "first",
    "yarn": "all sub --cwd@",
    "yarn exec": "first",
    "yarn dlx": "first -p= --package=",
    "bun": "sub --cwd@",
    "bun x": _NPX,
    "npx": _NPX,
    "pnpx": _NPX,
    "bunx": _NPX,
    "python": "all first -c= -m= -W= -X=",
    "coverage run": "all first -m= --source= --include= --omit= --rcfile< --data-file> --context=",
    "uv": "sub --directory@ --project= --config-file< --cache-dir= --color= -q -v --quiet --offline",
    "uv run": _UV,
    "uv tool": "sub",
    "uv tool run": _UV,
    "uvx": _UV,
    "pipx run": "all first --spec= --python= --pip-args=",
    "poetry": "all sub -C@ -P= --directory@ --project=",
    "pdm run": "all first -p= --venv=",
    "pixi run": "all first -e= --environment= --manifest-path<",
    "conda run": _CONDA,
    "mamba run": _CONDA,
    "micromamba run": _CONDA,
    "xcrun": "all long first -sdk= --sdk= -toolchain= --toolchain=",
    "mise": "sub -C@ -c= --cd@ --command=",
    "nix-shell": "all --run= --command= -I= -A=",
    # Shells and wrappers
    "sh": _SHELL,
    "bash": _SHELL,
    "zsh": _SHELL,
    "dash": _SHELL,
    "ash": _SHELL,
    "ksh": _SHELL,
    "fish": _SHELL,
    "sudo": (
        "all first -u= -g= -C= -D@ -h= -p= -R= -r= -T= -t= -U= --user= --group= --chdir@ --host= --prompt= "
        "--role= --type= --other-user="
    ),
    "doas": "all first -u= -C<",
    "pkexec": "all first --user=",
    "su": "all -c= -s= -g= --command= --shell=",
    "runuser": "all -c= -u= -s= -g= --command= --user=",
    "env": "all first -u= -C@ -P= -S= -a= --unset= --chdir@ --split-string=",
    "exec": "all first -a=",
    "time": "all first -f= -o> --format= --output>",
    "timeout": _TIMEOUT,
    "gtimeout": _TIMEOUT,
    "nice": "all first -n= --adjustment=",
    "ionice": "all first -c= -n= --class= --classdata=",
    "stdbuf": "all first -i= -o= -e= --input= --output= --error=",
    "caffeinate": "all first -t= -w=",
    "arch": "all long first -arch= -e= -d=",
    "flock": "all first -w= -E= -c= --timeout= --wait= --conflict-exit-code= --command=",
    "watch": "all first -n= --interval=",
    "script": "all first -c= -t? --command=",
    "strace": "all first -e= -o> -p= -s= -u= -E= -P=",
    "ltrace": "all first -e= -o> -p= -s=",
    "xvfb-run": "all first -n= -s= -f= -e= --server-args= --server-num=",
    "sandbox-exec": "all first -f< -p= -n= -D=",
    "hyperfine": "all -w= -r= -m= -M= -n= -S= --warmup= --runs= --export-json> --export-markdown>",
    "concurrently": "all -n= -c= -p= --names= --prefix= --prefix-colors=",
    "dotenv": "all first -e= -f= -v= -c=",
    "env-cmd": "all first -f= -e= -r= --file= --environments= --rc-file=",
    "dotenvx run": "all first -f= -e= --env-file= --env=",
    "op run": "all first --env-file=",
    "doppler run": "all first -p= -c= --project= --config= --command=",
    "xargs": (
        "all first -I= -J= -i? -n= -L= -l? -P= -s= -d= -E= -e? -a< -R= -S= --replace? --max-args= "
        "--max-procs= --max-chars= --delimiter= --arg-file<"
    ),
    "parallel": "all first -j= -n= -N= -I= -S= -a< -d= -P= --jobs= --colsep= --joblog> --timeout= --halt=",
}
