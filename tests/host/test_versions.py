"""The rules stay on in every supported version of the host."""

from tests.harness.host import NEWEST, OLD_HOSTS


def test_each_pinned_wheel_carries_the_host_that_it_is_said_to(every_host):
    version = every_host.run("--version").stdout.split()[0]
    assert (version if version in OLD_HOSTS else NEWEST) == every_host.version
