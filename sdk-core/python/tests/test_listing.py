"""Paths, globs and partition directories."""

import pyarrow as pa
import pytest
from bowyer_lines import read
from harness import write_file
from samples import HEADER, VALID, encode_lines, read_table


def write_tree(directory, *names):
    """Writes files whose one row has the file's relative path as its name."""
    for name in names:
        write_file(directory / name, encode_lines(f"1,{name}"))


def read_names(path, **options):
    return read_table(path, **options)["name"].to_pylist()


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        ("", {"recursiveFileLookup": False}, ["a.txt", "b [1].txt"]),
        ("", {"recursiveFileLookup": True}, ["a.txt", "b [1].txt", "x/c.txt", "y/d.log"]),
        ("", {"recursiveFileLookup": True, "pathGlobFilter": "*.{log,out}"}, ["y/d.log"]),
        ("?/*.txt", {}, ["x/c.txt"]),
        ("{x,y/d.log,z}", {}, ["x/c.txt", "y/d.log"]),
        ("[^b].tx?", {}, ["a.txt"]),
        (r"b \[1\].txt", {}, ["b [1].txt"]),
        ("_x", {}, ["_x/g.txt"]),
    ],
)
def test_paths_select_files_as_in_spark(tmp_path, path, options, expected):
    write_tree(tmp_path, "a.txt", "b [1].txt", "x/c.txt", "y/d.log", ".e.txt", "_f.txt", "_x/g.txt")
    assert read_names(f"file://{tmp_path}/{path}", **options) == expected


@pytest.mark.parametrize("path", ["missing.txt", "*.missing", "{a,b}"])
def test_a_path_that_matches_nothing_is_an_error(tmp_path, path):
    with pytest.raises(FileNotFoundError, match="Path does not exist"):
        read(tmp_path / path)


@pytest.mark.parametrize(
    ("listed", "skipped"),
    [
        ([], "2024/b.txt"),
        (["a.txt"], "2024/01/b.txt"),
        (["tail=1/a.txt"], "b.txt"),
        (["tail=1/a.txt"], "tail=1/old/b.txt"),
        (["tail=1/a.txt"], "old/tail=2/b.txt"),
    ],
)
def test_a_skipped_file_is_an_error_unless_recursive_file_lookup_is_set(tmp_path, listed, skipped):
    write_tree(tmp_path, *listed, skipped)
    with pytest.raises(ValueError, match=f"{tmp_path}/{skipped}.*recursiveFileLookup"):
        read(tmp_path)
    assert read_names(tmp_path, header=HEADER, recursiveFileLookup=False) == listed
    assert read_names(tmp_path, recursiveFileLookup=True) == sorted([*listed, skipped])


@pytest.mark.parametrize("directory", ["", "old/"])
def test_files_that_would_not_be_read_do_not_count_as_skipped(tmp_path, directory):
    ignored_names = ".b.txt", "_b.txt", "_tmp/b.txt", "b.txt._COPYING_", "b.md"
    write_tree(tmp_path, "tail=1/a.txt", *(directory + name for name in ignored_names))
    write_file(tmp_path / f"{directory}empty.txt", b"")
    assert read_names(tmp_path, pathGlobFilter="*.txt*") == ["tail=1/a.txt"]


@pytest.mark.parametrize(
    ("values", "expected_type", "expected"),
    [
        (["007", "-1", "__HIVE_DEFAULT_PARTITION__"], pa.int32(), {7, -1, None}),
        (["1", "5000000000"], pa.int64(), {1, 5_000_000_000}),
        (["1", "1.5"], pa.float64(), {1, 1.5}),
        (["0x10"], pa.string(), {"0x10"}),
        (["Nan", "1"], pa.string(), {"Nan", "1"}),
        (["123456789012345678901"], pa.string(), {"123456789012345678901"}),
    ],
)
def test_partition_values_get_the_narrowest_type(tmp_path, values, expected_type, expected):
    for value in values:
        write_file(tmp_path / f"sortie={value}/a.txt", VALID)
    column = read_table(tmp_path / "*", basePath=tmp_path)["sortie"]
    assert (column.type, set(column.to_pylist())) == (expected_type, expected)


def test_conflicting_partition_directories_are_rejected(tmp_path):
    write_tree(tmp_path, "tail=1/a.txt", "day=2/a.txt")
    with pytest.raises(ValueError, match=r"day=2/a.txt has \['day'\].*tail=1/a.txt has \['tail'\]"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["id", "ID"])
@pytest.mark.parametrize("options", [{}, {"header": HEADER}, {"columns": ["name"]}], ids=str)
def test_a_partition_directory_named_like_a_column_is_rejected(tmp_path, name, options):
    write_file(tmp_path / f"{name}=7/a.txt", VALID)
    with pytest.raises(ValueError, match=f"directory {name}= .* column id.*recursiveFileLookup"):
        read(tmp_path, **options)
    assert read_names(tmp_path, recursiveFileLookup=True, **options) == ["n1", "n2", "n3"]


def test_a_column_of_a_later_file_also_conflicts_with_a_partition_directory(tmp_path):
    write_file(tmp_path / "bus=7/a.txt", VALID)
    write_file(tmp_path / "bus=7/b.txt", encode_lines("1,a,2", header=f"{HEADER},bus:long"))
    with pytest.raises(ValueError, match=r"b\.txt: .* column bus"):
        read_table(tmp_path, mode="dropMalformed")


def test_a_path_that_names_a_hidden_file_is_an_error(tmp_path):
    hidden = write_file(tmp_path / "_a.txt", VALID)
    with pytest.raises(ValueError, match=r"_a\.txt.*Rename it"):
        read(hidden)


def test_a_nested_file_that_another_path_covers_is_not_skipped(tmp_path):
    nested = write_file(tmp_path / "2024/a.txt", VALID)
    assert read([tmp_path, nested.parent]).read_all() == read(nested).read_all()


@pytest.mark.parametrize("name", ["a[1]", "a{1}", "a?", "a*", r"a\1"])
def test_a_path_that_exists_is_literal(tmp_path, name):
    write_tree(tmp_path, f"{name}/tail=1/{name}.txt", "a1/tail=1/a1.txt")
    expected = [f"{name}/tail=1/{name}.txt"]
    assert read_names(tmp_path / expected[0]) == expected
    table = read_table(str(tmp_path / name))
    assert (table["name"].to_pylist(), table["tail"].to_pylist()) == (expected, [1])
    with pytest.raises(ValueError, match="is inside the input"):
        read(tmp_path / name, badRecordsPath=tmp_path / name / "bad")
    with pytest.raises(ValueError, match="Rename it"):
        read(write_file(tmp_path / f"_{name}", VALID))


def test_the_working_directory_is_not_a_glob(tmp_path, monkeypatch):
    write_tree(tmp_path, "run [1]/a.txt", "run 1/a.txt")
    monkeypatch.chdir(tmp_path / "run [1]")
    assert read_names("a.txt") == read_names("*.txt") == ["run [1]/a.txt"]
