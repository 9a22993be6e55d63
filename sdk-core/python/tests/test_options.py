"""The options that `test-vectors/common-options.json` does not cover."""

import pytest
from bowyer_lines import read
from harness import read_entries, write_file
from samples import CORRUPT, HEADER, VALID, read_ids, read_table


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "x"}, "option where. The options are header"),
        ({"prefx": "x"}, "Did you mean prefix"),
        ({"modifiedAfter": "2020-01-01T00:00:00"}, "option modifiedAfter with the wheel"),
        ({"aggregatePushdown": False}, "option aggregatePushdown with the wheel"),
        ({"maxPartitionBytes": 0}, "maxPartitionBytes is '0'"),
        ({"recursiveFileLookup": "yes"}, "recursiveFileLookup is 'yes'"),
        ({"mergeSchema": "yes"}, "mergeSchema is 'yes'"),
        ({"backgroundReads": "yes"}, "backgroundReads is 'yes'"),
        ({"basePath": "other"}, "basePath is '.*other', which does not contain"),
        ({"columnNameOfCorruptRecord": "ID", "header": HEADER}, "'ID', which is a column"),
        ({"columnNameOfCorruptRecord": "ID", "mode": "permissive"}, "'ID', which is a column"),
        ({"prefix": "missing.txt"}, "'missing.txt' for option prefix"),
        ({"columns": ["nmae"]}, "columns: 'nmae'. The columns are id, name"),
    ],
    ids=str,
)
def test_invalid_options_are_rejected_before_reading(tmp_path, options, message):
    with pytest.raises(ValueError, match=message):
        read(write_file(tmp_path / "a.txt", VALID), **options)


def test_a_side_file_reaches_the_decoder_up_to_16_mib(tmp_path):
    path = write_file(tmp_path / "a.txt", VALID)
    names = read_table(path, prefix=write_file(tmp_path / "prefix", b"x-"))["name"]
    assert names.to_pylist() == ["x-n1", "x-n2", "x-n3"]
    with pytest.raises(ValueError, match=r"option prefix.* 16 MiB"):
        read(path, prefix=write_file(tmp_path / "prefix", bytes((16 << 20) + 1)))


@pytest.mark.parametrize("option", ["badRecordsPath", "metricsPath"])
@pytest.mark.parametrize(
    ("path", "output_directory"),
    [
        ("in", "in"),
        ("in", "in/out"),
        ("in", "in/x/out"),
        ("in", "in/_kind=out"),
        ("in", "link/out"),
        ("link", "in/out"),
        ("in/*", "in/out"),
        ("i?/*/*", "in/out"),
        ("{other,in}", "in/out"),
    ],
)
def test_an_output_directory_inside_the_input_is_rejected(tmp_path, option, path, output_directory):
    write_file(tmp_path / "in/a.txt", VALID)
    (tmp_path / "link").symlink_to(tmp_path / "in")
    with pytest.raises(ValueError, match=f"{option}: .*/{output_directory} is inside the input"):
        read(tmp_path / path, **{option: tmp_path / output_directory})


@pytest.mark.parametrize(
    ("path", "output_directory"),
    [
        ("in", "in/_out"),
        ("in", "in/.out"),
        ("in", "in-out"),
        ("in", "."),
        ("in/*", "in/_out"),
        ("in/*.txt", "in/out"),
    ],
)
def test_an_output_directory_that_is_not_listed_is_accepted(tmp_path, path, output_directory):
    write_file(tmp_path / "in/a.txt", CORRUPT)
    output = tmp_path / output_directory
    for _ in range(2):
        assert read_ids(tmp_path / path, badRecordsPath=output, metricsPath=output) == [1, 3]
    assert [entry["offset"] > 0 for entry in read_entries(output, "bad_records")] == [True, True]
    assert len(read_entries(output)) == 4
