from hookkit.system import files, shared_locks
from hookkit.system.portable import os


def test_a_holder_may_ask_again_and_sharers_keep_one_holder_out(tmp_path):
    one, other = (files.create(str(tmp_path / "lock")) for _ in range(2))
    assert [shared_locks.take(who, wait=False) for who in (one, one, other)] == [True, True, False]
    shared_locks.release(one)
    assert shared_locks.take(one, is_shared=True) and not shared_locks.take(other, wait=False)
    os.close(one)
    assert shared_locks.take(other, wait=False)
    os.close(other)
