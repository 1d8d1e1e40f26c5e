"""An author's file of weights is read in each form, and written back in the same one."""

import numpy as np
import pytest

from plywood_base.errors import InputError
from tuning.texel.features.files import FittedWeights, format_files
from tuning.texel.features.names import TermIndex, place_of
from tuning.texel.features.start import StartFile

VALUES = {"material[0]": [100, 120], "material[1]": [300, -5], "tempo": [7]}
FORMS = {
    "flat.json": '{"material[0]": [100, 120], "material[1]": [300, -5], "tempo": [7]}',
    "nested.json": '{"version": 1, "material": [[100, 120], [300, -5]], "tempo": 7}',
    "keys.json": '{"material": {"mg": [100, 300], "eg": [120, -5]}, "tempo": {"value": 7}}',
    "keys.toml": "tempo = 7\n[material]\nmg = [100, 300]\neg = [120, -5]",
    "pairs.h": "// tempo = 9;\nconst short Material[2][2] = {{100, 120}, /* N */ {300, -5}};\n"
    "int tempo = +7; int x = 3;",
    "packed.h": "#define S(a, b) (a + b * 65536)\nScore material[2] = {S(100, 120), S( 300, -5)};\nint tempo = 7;",
    "pairs.rs": "const MATERIAL: [(i32, i32); 2] = [(100, 120), (300, -5)];\nconst TEMPO: i32 = 7;",
    "pesto.c": "int mg_material[] = { 100, 300, };\nint eg_material[N] = {120, -5};\nint tempo = 7;\n",
    "weights.rs": "const MATERIAL_MG: [i32; 2] = [100, 300];\nconst MATERIAL_EG: [i32; 2] = [120, -5];\n"
    "const TEMPO: i32 = 7;",
    "weights.py": "MATERIAL_MG = [\n  100,  # Pawn.\n  300]\nMATERIAL_EG = [120, -5]\n\nTEMPO = 7\n",
}


@pytest.fixture
def index():
    index = TermIndex()
    for name in VALUES:
        index.add(place_of(name))
    return index


def read(path, text, index):
    path.write_text(text)
    start = StartFile(path, index)
    return start, {str(place): values for place, values in start.values.items()}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_is_read_and_written(name, index, tmp_path):
    start, values = read(tmp_path / name, FORMS[name], index)
    assert values == VALUES
    text = start.with_values(FittedWeights(index, np.array([[1.2, 2], [3, 4], [5, 5]]), are_whole=True))
    assert read(tmp_path / name, text, index)[1] == {"material[0]": [1, 2], "material[1]": [3, 4], "tempo": [5]}
    if name == "pairs.h":
        assert text.startswith("// tempo = 9;\nconst short Material[2][2] = {") and text.endswith("= 5; int x = 3;")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{S(9, 9), /* 1 knight */\n  S(-9, +9),}", "{S(1, 2), /* 1 knight */\n  S(3, -4),}"),
        ("{{9, 9},  // Pawn.\n {9, 9}}", "{{1, 2},  // Pawn.\n {3, -4}}"),
        ("{make_score(0, 0)}", "{\n    make_score(1, 2),\n    make_score(3, -4),\n}"),
    ],
)
def test_only_the_numbers_of_source_code_change(old, new, index, tmp_path):
    sizes = "[2][2]" if old.startswith("{{") else "[2]"
    start, _ = read(tmp_path / "a.h", f"int material{sizes} = {old};\nint tempo = S(0, 0);", index)
    text = start.with_values(FittedWeights(index, np.array([[1, 2], [3, -4], [5, 6]]), are_whole=True))
    assert text == f"int material{sizes} = {new};\nint tempo = S(5, 6);"


def test_every_file_of_a_fit_can_start_another(index, tmp_path):
    values = np.array([[1.25, 2], [3, -4], [5, 6]])
    for name, text in format_files(FittedWeights(index, values, are_whole=False)).items():
        assert read(tmp_path / name, text, index)[1] == dict(zip(VALUES, values.tolist(), strict=True))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"material": [[1, 2], [3]]}', "all of one length"),
        ("a.json", '{"material": [[1, 2, 3]]}', "or two for the middlegame"),
        ("a.json", '{"material": [1, 2], "material[1]": 2}', "given twice"),
        ("a.json", '{"material": [1, 2],}', "cannot be parsed"),
        ("a.toml", 'version = "1"', "its version is '1'"),
        ("a.h", "int MATERIAL_MG[2] = {1, 2};", "only one of"),
        ("a.h", "int MATERIAL[3] = {1, 2};", "all of its numbers"),
        ("a.h", "int MATERIAL[2] = {max(1, 2), max(3, 4)};", "plain numbers"),
        ("a.h", "Score MATERIAL[2] = {S(1, 2), 0};", "all of one length"),
        ("a.h", "Score MATERIAL[2] = {};\nScore TEMPO = S(1, 2);", r"write \{S\(0, 0\)\}"),
    ],
)
def test_a_file_that_is_in_doubt_is_refused(name, text, cause, index, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name, text, index)


def test_a_term_that_the_file_lacks_is_named(index, tmp_path, capsys):
    start, _ = read(tmp_path / "a.h", "Score material[2] = {S(PAWN, 2), S(3, 4)};\nint tempo = 7;", index)
    start.check_terms(is_rewritten=False)
    assert "no values for material" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"no value for material\[0\]"):
        start.check_terms(is_rewritten=True)
