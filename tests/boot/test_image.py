"""The image gains each module's bytecode when a call first needs it."""

import marshal
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookkit.boot import filling, loader, packed

SOURCES = {
    "hookkit/boot/loader.py": b"",
    **{f"m{number}.py": b"x = %d\n" % number * number for number in range(40)},
}


@pytest.fixture
def opened(tmp_path, bundle):
    filling.fill(str(tmp_path / "cache/build"), str(bundle), SOURCES, ())
    return lambda: loader.Image(str(tmp_path / "cache/build/image"), str(bundle))


def value(image, number):
    names = {}
    exec(marshal.loads(image.get_data(f"{image.prefix}m{number}.py")), names)
    return names.get("x", 0)


def test_only_what_is_used_is_compiled_and_only_once(opened, monkeypatch):
    prepared, prepare = [], loader.prepare
    monkeypatch.setattr(loader, "prepare", lambda name, data: prepared.append(name) or prepare(name, data))
    assert [value(opened(), number) for number in (3, 7, 3, 7)] == [3, 7, 3, 7]
    assert prepared == ["m3.py", "m7.py"]


def test_calls_that_add_to_it_at_once_all_get_the_right_code(opened):
    def call(seed):
        image, numbers = opened(), random.Random(seed).sample(range(40), 40)
        return [value(image, number) for number in numbers] == numbers

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(call, range(16)))


def test_an_image_that_took_its_place_is_left_alone(opened, tmp_path, bundle):
    image, path = opened(), tmp_path / "cache/build/image"
    path.with_name("other").write_bytes(other := bytes(10_000))
    path.with_name("other").replace(path)
    assert value(image, 5) == 5
    assert path.read_bytes() == other


def test_a_command_that_is_new_to_the_cache_is_kept_too(plugin, tmp_path):
    plugin.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    plugin.rules("").bash("ls")
    (image,) = (tmp_path / "cache").rglob("image")
    sizes = [image.stat().st_size]
    for _ in range(2):
        assert plugin.run("schema").status == 0
        sizes.append(image.stat().st_size)
    assert sizes[0] < sizes[1] == sizes[2]


def test_damage_to_the_packed_files_is_refused(tmp_path):
    path = tmp_path / "bundle"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(packed.MEMBER, packed.pack({"a.py": b"allow = 0"}).replace(b"= 0", b"= 1"))
    with pytest.raises(ValueError, match="damaged"):
        packed.unpack(str(path))
