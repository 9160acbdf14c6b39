"""`hookkit auto` fails if the job takes the project's guard away."""

import pytest

from tests.apps.auto.driver import Driver
from tests.e2e.test_auto_truth import SUPPORTED_HOSTS
from tests.e2e.test_versions import COMMIT, INTERACTIVE, bash, guarded_branch, run
from tests.harness.fake_api import Text


@SUPPORTED_HOSTS
@pytest.mark.parametrize(
    ("before", "command", "status"),
    [
        (f"git add . && {COMMIT}", "git checkout -q old", 1),
        ("true", "git stash -q", 1),
        ("true", "git stash -qu && sleep 4 && git stash pop", 0),
    ],
    ids=["checkout", "stash", "stash and pop"],
)
def test_a_job_that_loses_the_guard_fails(host, api, bundle, before, command, status):
    guarded_branch(host, bundle)
    run(host, "sh", "-c", before)
    api.add(bash(command), Text("done"), Text("done"))
    auto = Driver(host.root, host.env, bundle, host.binary)
    try:
        done = auto.run(*INTERACTIVE[1:], "--", "go")
    finally:
        auto.close()
    assert (done.returncode, "was taken away" in done.stderr) == (status, bool(status)), done.stderr
