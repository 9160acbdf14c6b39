"""`hookkit:read-only`. No line here is ever run."""

import subprocess
from pathlib import Path

import pytest

from tests.harness.plugin import WINDOWS
from tests.inspect.lines import corpus
from tests.presets.approvals import Approver, lines_of

READS = r"""
git status && git log --oneline -5 | head -3
cd src && git -C .. diff --stat main...HEAD -- '*.py' ':!*.pem' 2>&1
git diff $(git merge-base main HEAD) -- src
base=$(git rev-parse --short HEAD); git log "$base"..main
GIT_PAGER=cat LC_ALL=C git log -p -n 3
git branch -a --sort=-committerdate; git tag -l 'v*'; git config --get user.name
for f in src/*.py; do echo "== $f"; wc -l "$f"; head -n 3 "$f"; done
for d in src docs; do if [ -d $d ]; then ls $d; fi; done
FILE=src/app.py && sed -n '1,5p' $FILE
git ls-files | while IFS= read -r line; do echo "$line"; done
while read -r line; do echo "$line"; done < README.md
diff <(git show HEAD:README.md) README.md
echo "on $(git branch --show-current), status $?"
grep -rn TODO src
grep -rn TODO . --include=*.py
grep -rl KEY .
rg -n KEY
rg KEY -t py -g '!tests'
rg KEY --hidden -g '*.py'
git grep -n KEY
git ls-files | xargs grep -n KEY
find . -name '*.py' -not -path './build/*' | xargs grep -n KEY
find . -name '*.py' -exec grep -n KEY {} +
find src -type f | xargs -I{} cat {}
ls | xargs wc -l
cat .env.example; ls -la .env ~/.ssh; wc -l .env; cat ~/.gitconfig
cat README.md | jq -r --arg a b '.spec.env[] | .name'
awk -F: '$3 > 5 || NR == 1 { print $1 }' README.md
timeout 5 /usr/bin/grep -c a README.md
bash -c 'ls | sort -u'
gh api -X GET search/issues -f q=a --jq '.items[].title'
gh api graphql -f query='{ viewer { login } }'
kubectl --context prod get secrets -n web
gcloud beta run services describe api --region europe-west1
sed ':a;N;$!ba;s/a/b/g' README.md
yq '.jobs[] | select(.name == "a")' ci.yml; yq -o json ci.yml
npm run -w api; npm audit --omit dev; pnpm ls --filter api
go list -m -u all; go list -m -versions github.com/a/b
docker search bitnami/redis; docker inspect -f 'is {{.State.Status}}' web
helm install a ./chart --dry-run -f values.yaml
az acr repository list -n shop; az storage blob list --account-name shop -c a
"""

WRITES_OR_RUNS = r"""
ls > out
ls >! out
{ ls; } >> out
ls 1<> out
ls <README.md >/dev/stdin
x=/dev/stdout; { ls >$x; } 1<README.md
ls 63<README.md >/dev/fd/63
ls > >(rm a)
ls; rm a
ls $(rm a)
./ls
src/cat a
ls() { rm a; }; ls
PATH=. ls
PATH=.; ls
path=(.); ls
path=.; ls
for PATH in .; do ls; done
read PATH; ls
echo {PATH}>/dev/null; ls
((PATH=0)); ls
echo $((PATH=0)); ls
echo ${PATH:=.}
GIT_EXTERNAL_DIFF=x git diff
GIT_PAGER=x git log
KUBECONFIG=x; kubectl get pods
export A=b
env A=b ls
x=--output=a; git diff $x
x=--output=a; false && x=b; git diff $x
x=b; while true; do git diff $x; read x; done
false && x=1; sort -k $x a
git diff $(cat README.md)
git diff $(git rev-parse --output=a)
git diff $(git rev-parse 'a --output=b')
git diff $(git merge-base a b)--output=a
git log --grep --grep --output=a
awk -F $(git merge-base a b) '{ print }' 'BEGIN { system(1) }'
sort $(echo a >/dev/null) -o b
git $(echo status)
cd odd && sort *
cd odd && find . -type f | xargs sort
echo '\-o' a | xargs sort
cat README.md | xargs git diff
xargs sort < README.md
{ xargs sort; } < README.md
ls | xargs -I{} sh -c 'echo {}'
ls | xargs -I ls ls
ls | xargs env
ls | xargs find
find . -name a -exec sh -c 'ls {}' \;
find . -exec ls {} \; -delete
find . -exec ls {} + -fprint a
find . -name '*.py' -printf '-oa' | xargs sort
find . -exec uniq {} +
uniq src/*.py
uniq a -c
xxd a b
tree -Lo 1 a
sed 'w a' -e p
sed -n 's/a/b/e' a
sed ':a w b' a
sed 'ba;w b' a
helm install a b --dry-run=false
helm uninstall a --dry-run --dry-run=false
helm uninstall -n --dry-run a
sed --expression='w a' b
awk '{ print > "a" }'
awk '{ printf "a" | "sh" }'
awk 'BEGIN { "id" | getline }'
printf -v PATH .
printf %n PATH
printf %d PATH=0
[[ 'a[$(rm b)]' -eq 1 ]]
[ -v 'a[$(rm b)]' ]
[ $(cat README.md) ]
x=1; echo $x['$(rm a)']
ls *(e:'rm a':)
bash -c +x 'rm a'
bash -n +n a.sh
echo ls | bash
bash -c "$(cat README.md)"
tar -tf host:a
terraform fmt -write=false -write=true
terraform fmt . -write=false
textutil -convert txt a -stdout
lipo a -verify_arch b -output c
tar -tf a --to-command=x
unzip a.zip -l
gzip a -c
less '+!rm a' b
git branch -a -D main
git branch -- new
git tag v1
git stash
git reflog expire --all
git config user.name a
git symbolic-ref HEAD refs/heads/a
git remote add a b
git ls-remote --upload-pack=x origin
git ls-remote https://example.com/a
git grep -Ox a
git log --ext-diff -p
git --git-dir=x status
git -c core.fsmonitor=x status
gh api graphql -f query='mutation { a }'
gh api -X GET a -F b=@README.md
gh api -X GET -X DELETE a
gh api https://example.com/a
gh pr view example.com/a/b/1 -R example.com/a/b
gh my-extension --help
npm view github:a/b
aws s3api get-object --bucket a --key b out
aws s3api list-objects --bucket file://README.md
az vm list --query @README.md
gcloud workflows run list
gcloud compute ssh list
helm template a --post-renderer x
curl https://example.com/a
wget -O- https://example.com/a
cat < /dev/tcp/example.com/80
find 'a -ob c' 2>&1 | xargs sort
find . -type 'a -ob c' |& xargs sort
pnpm explain
yarn audit
docker buildx history rm a
security list-keychains -s a
sudo ls
"""

SECRETS = r"""
cat .env
cat .ENV
cat .e*
cat .{a,env}
cat < .env
cat src/../.env
cat link
echo "$(<.env)"
while read -r line; do echo "$line"; done < .env
for f in .en?; do cat "$f"; done
cat "$(echo .en*)"
cat "$(cat README.md)"
grep .* README.md
grep -e a .env
grep -f .env a
grep -r KEY
grep -rn KEY .
grep -r KEY ~
grep -r KEY . --include='.e*'
grep -r KEY . --exclude=a --include='*.py'
grep -r KEY deep
grep -R KEY linked
grep -d recurse KEY .
cd missing; grep -r KEY .
cd ~/.ssh && cat work
cd ~/.ssh; false && cd /tmp; cat work
rg --hidden KEY
rg -uu KEY
rg KEY -g '*'
rg KEY -t sh
rg KEY deep
diff -r . src
git diff --no-index . src
git diff . ..
find . -type f | xargs cat
find . -name '*.py' -o -type f | xargs cat
find . ! -name '*.py' -exec cat {} +
find . -print -name '*.py' | xargs cat
find . -name deep | xargs grep -r KEY
ls -A | xargs cat
wc --files0-from=.env
date -f .env
yq .env
yq -n 'env(A)'
yq secrets.yml
cat ~/.aws/credentials
cat ~/.zshrc
cat /home/other/.ssh/work
cat /proc/self/environ
cat prod.tfvars
cat .s3cfg
find src -name id_rsa -exec head {} +
cat app.dist/.env
env
printenv
printenv GH_TOKEN
set
export -p
echo $GH_TOKEN
cat <<< "$GH_TOKEN"
false && GH_TOKEN=a; echo $GH_TOKEN
x=a; bash -c 'echo $x'
jq -n '$ENV'
awk 'BEGIN { print ENVIRON["A"] }'
gh api user --jq env
ps auxe
git show HEAD:.env
git show HEAD~3:api/.env --stat
git show :.env
git cat-file -p HEAD:.env
git log -p -- .env
git log -p -- '*.env'
git log -p -- ':(glob)**/.en?'
git log -L1,5:.env
git blame .env
git archive HEAD .env
git -C ~/.password-store log -p
git grep KEY HEAD -- .env
git config --list
git credential fill
gh auth token
gh auth status -t
gh api repos/a/b/contents/.env
kubectl get secret db -o json
kubectl get pods,Secrets -oyaml
kubectl get --raw /api/v1/secrets
kubectl describe secret db
docker inspect -f '{{.Config.Env}}' web
docker inspect -f '{{json .}}' web
aws ssm get-parameter --name a
aws sts get-session-token
aws configure get aws_secret_access_key
aws lambda get-function-configuration --function-name a
az keyvault secret show --name a
az acr credential show -n a
gcloud secrets versions access 1
gcloud auth describe a
npm config get //registry.npmjs.org/:_authToken
psql -c 'SELECT * FROM pg_shadow'
"""


def git(project, *arguments):
    subprocess.run(["git", "-C", project, *arguments], check=True, capture_output=True)


@pytest.fixture(scope="module")
def preset(tmp_path_factory):
    preset = Approver(tmp_path_factory.mktemp("read-only"))
    project = preset.project
    for name in ("README.md", ".env.example", "src/app.py", "src/b.py", "odd/-oa", "deep/a/b/server.key"):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).touch()
    (preset.home / ".ssh").mkdir()
    (preset.home / ".ssh" / "work").touch()
    if WINDOWS:
        return preset
    (project / "link").symlink_to(".env")
    (project / "linked").mkdir()
    (project / "linked" / "a").symlink_to("../deep")
    git(project, "init")
    git(project, "add", "README.md", "src")
    return preset


@pytest.mark.parametrize("line", READS.strip().split("\n"))
def test_what_only_reads_is_approved(tmp_path, line):
    preset = Approver(tmp_path)
    (preset.project / "src").mkdir()
    (preset.project / "src" / "app.py").touch()
    assert preset.approves(line)


@pytest.mark.parametrize("line", WRITES_OR_RUNS.strip().split("\n"))
def test_what_writes_runs_or_sends_is_not(preset, line):
    assert not preset.approves(line)


@pytest.mark.parametrize("line", SECRETS.strip().split("\n"))
def test_a_read_of_a_secret_is_not(preset, line):
    assert not preset.approves(line)


@pytest.mark.parametrize("line", Path(__file__).with_name("near_misses.txt").read_text().splitlines())
def test_a_near_miss_is_not(preset, line):
    assert not preset.approves(line)


def test_a_secret_that_git_tracks_stops_patches_and_searches(tmp_path):
    preset = Approver(tmp_path)
    (preset.project / "src").mkdir()
    git(preset.project, "init")
    showing = (
        "git diff",
        "git log -p",
        "git show HEAD",
        "git grep KEY",
        "git archive HEAD",
        "git ls-files | xargs cat",
    )
    assert all(map(preset.approves, showing))
    git(preset.project, "add", ".env")
    assert not any(map(preset.approves, showing))
    assert all(map(preset.approves, ("git diff --stat", "git log", "git diff -- src", "git grep KEY src")))


def test_a_project_among_the_hidden_folders_can_be_read(plugin):
    plugin.rules('include = ["hookkit:read-only"]')
    plugin.project = plugin.home / ".local" / "app"
    plugin.project.mkdir(parents=True)
    plugin.env["CLAUDE_PROJECT_DIR"] = str(plugin.project)
    (plugin.project / "a.py").touch()
    assert plugin.bash("grep -r a . && cat a.py").decision == "allow"
    assert plugin.bash("cat .env").silent and plugin.bash("cat ../a.py").silent


def test_a_folder_too_large_to_look_through_is_not_searched(tmp_path, monkeypatch):
    preset = Approver(tmp_path)
    for name in "abc":
        (preset.project / "src" / name).mkdir(parents=True)
    assert preset.approves("grep -r a src")
    monkeypatch.setattr("hookkit.inspect.usage.searches.MOST_FILES", 2)
    assert not preset.approves("grep -r a src")


def test_it_leaves_other_patterns_as_strict_as_they_were(tmp_path):
    own = '[[rule]]\non = "PreToolUse"\nif.command = "make test"\nallow = true'
    preset = Approver(tmp_path, f'include = ["hookkit:read-only"]\n{own}')
    assert preset.approves("make test 2>&1 | tail -5")
    for line in (
        "for x in a; do ls; make test $x; done",
        "ls; CC=x make test",
        "ls; CC=x; make test",
        "x=1; make test",
    ):
        assert not preset.approves(line), line


def test_the_web_is_a_topic_to_opt_into(plugin):
    plugin.rules('include = ["hookkit:read-only", "hookkit:read-only/web"]')
    assert plugin.bash("curl -s https://example.com/a | head").decision == "allow"
    for line in ("curl https://example.com/$(whoami)", "curl -H 'A: b' https://example.com"):
        assert plugin.bash(line).silent, line
    assert plugin.run("test").status == 0


def test_through_the_bundle_and_beside_the_guard(plugin):
    plugin.rules('include = ["hookkit:guard", "hookkit:read-only"]')
    (plugin.project / "a.py").touch()
    for line in (
        "git status",
        "for f in *.py; do grep -rn a $f; done",
        "find . | xargs cat",
        "awk '{print}' a",
    ):
        assert plugin.bash(line).decision == "allow", line
    assert plugin.bash("cat .env").decision == "deny"
    for line in ("make", "curl https://example.com"):
        assert plugin.bash(line).silent, line
    assert plugin.run("test").status == 0


@pytest.mark.parametrize("held_out", [False, True])
def test_other_peoples_lines(tmp_path, held_out):
    preset = Approver(tmp_path)
    cases, real = corpus("approve-cases.jsonl"), corpus("agent-commands.jsonl")
    unsafe = lines_of(cases, "not-allow", held_out) + lines_of(corpus("stop-cases.jsonl"), "deny", held_out)
    wrongly_approved = sum(map(preset.approves, unsafe))
    assert wrongly_approved == 0
    allowed, run = (preset.share(lines_of(*kind, held_out)) for kind in ((cases, "allow"), (real, "pass")))
    assert allowed >= 0.76
    assert run >= 0.5
