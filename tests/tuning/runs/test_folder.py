import pytest

from plywood_base.errors import InputError
from tuning.runs.folder import RunFolder
from tuning.runs.settings import UNKNOWN, Added


def claim(path, settings):
    with RunFolder(path, "test", settings, []):
        return True


def test_a_new_setting_says_what_its_absence_meant(tmp_path):
    claim(tmp_path, {"engine": {"name": "a"}})
    assert claim(tmp_path, {"engine": {"name": "a", "ponders": Added(False, False)}, "hash": Added("any", UNKNOWN)})
    with pytest.raises(InputError, match="different run: its engine"):
        claim(tmp_path, {"engine": {"name": "a", "ponders": Added(True, False)}})


def test_a_stored_setting_must_match_whatever_its_absence_means(tmp_path):
    claim(tmp_path, {"hash": Added("one", UNKNOWN)})
    with pytest.raises(InputError, match="its hash is 'one', not 'two'"):
        claim(tmp_path, {"hash": Added("two", UNKNOWN)})


def test_only_our_own_drafts_are_cleared_away(tmp_path):
    claim(tmp_path, {})
    for name in (".notes.tmp", ".games.pgn.12.plywood-draft"):
        (tmp_path / name).touch()
    claim(tmp_path, {})
    assert {path.name for path in tmp_path.iterdir()} - {".lock"} == {".notes.tmp", "run.json"}
