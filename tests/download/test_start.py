from bundle.manifest import find_damage, write_manifest
from bundle.targets import V2, V3, V4, best_target


def test_the_best_target_is_one_that_the_cpu_has_all_of():
    def best(features):
        return best_target(dict.fromkeys(V4.features, False) | dict.fromkeys(features, True), (V4, V3, V2))

    assert [best(target.features) for target in (V4, V3, V2)] == [V4, V3, V2]
    assert best({*V4.features} - {"bmi2"}) == V2 and best({*V4.features} - {"popcnt"}) is None


def test_a_missing_or_changed_file_is_named(tmp_path):
    (tmp_path / "é").mkdir()
    (file := tmp_path / "é" / "a.build").write_bytes(b"abc")
    assert "manifest.json is missing" in find_damage(tmp_path)
    write_manifest(tmp_path)
    assert find_damage(tmp_path) is None
    file.write_bytes(b"abd")
    assert find_damage(tmp_path) == f"{file} is damaged"
    file.unlink()
    assert find_damage(tmp_path) == f"{file} is missing"
    (tmp_path / "manifest.json").write_text('{"a')
    assert "manifest.json is damaged" in find_damage(tmp_path)
