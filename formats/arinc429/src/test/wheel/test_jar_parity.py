"""The wheel and the jar return the same rows and write the same entries."""

from flights import EXAMPLES_DIRECTORY, FLIGHT_PATH, VALID, write_corrupt_files
from harness import read_entries, write_file

SORT_COLUMNS = ("file_offset", "rtc", "word", "bus_name", "timestamp")


def collect_sorted(frame):
    table = frame.toArrow()
    names = dict.fromkeys([*SORT_COLUMNS, *table.schema.names])
    return table.sort_by([(name, "ascending") for name in names if name in table.schema.names])


def assert_same_rows(wheel_frame, jar_frame):
    assert wheel_frame.schema == jar_frame.schema
    expected = collect_sorted(jar_frame)
    assert expected.num_rows > 0
    assert collect_sorted(wheel_frame).equals(expected)


def test_recordings(wheel_reader, jar_reader, recordings_directory, tmp_path):
    def load_frame(reader, name):
        paths = [str(recordings_directory / f"{each}.c10") for each in ("kc135_1MiB", "gss100_pcm")]
        return reader.options(year=2011, badRecordsPath=str(tmp_path / name)).load(paths)

    wheel_reader = wheel_reader.option("maxPartitionBytes", 300_000)
    assert_same_rows(load_frame(wheel_reader, "wheel"), load_frame(jar_reader, "jar"))
    assert read_entries(tmp_path / "wheel") == read_entries(tmp_path / "jar") != []


def test_parameters_from_a_side_file(wheel_reader, jar_reader):
    icd, path = str(EXAMPLES_DIRECTORY / "icd.csv"), str(FLIGHT_PATH)
    assert_same_rows(wheel_reader.load(path, icd=icd), jar_reader.load(path, icd=icd))


def test_channels(wheel_reader, jar_reader):
    path, options = str(FLIGHT_PATH), {"table": "channels"}
    assert_same_rows(wheel_reader.load(path, **options), jar_reader.load(path, **options))


def test_bad_records_and_metrics(wheel_reader, jar_reader, tmp_path):
    path = write_corrupt_files(tmp_path / "in")

    def load_frame(reader, name):
        reader = reader.option("badRecordsPath", str(tmp_path / name / "bad"))
        return reader.option("metricsPath", str(tmp_path / name / "metrics")).load(path)

    assert_same_rows(load_frame(wheel_reader, "wheel"), load_frame(jar_reader, "jar"))
    for kind in "bad_records", "bad_files", "metrics":
        assert read_entries(tmp_path / "wheel", kind) == read_entries(tmp_path / "jar", kind) != []


def test_permissive_rows_with_different_splits(wheel_reader, jar_reader, tmp_path):
    path = write_corrupt_files(tmp_path)
    wheel_frame = wheel_reader.load(
        path, mode="permissive", maxPartitionBytes=30_000, batchSize=100
    )
    assert_same_rows(wheel_frame, jar_reader.load(path, mode="permissive"))


def test_hidden_files_partition_columns_and_paths(wheel_reader, jar_reader, tmp_path):
    for name in (
        "tail=N%2F1/day=2024-02-29/sortie=7/a [é].c10",
        "tail=N2/day=2024-03-01/sortie=__HIVE_DEFAULT_PARTITION__/b.c10",
        "tail=N2/day=2024-03-01/sortie=8/.hidden.c10",
        "tail=N2/day=2024-03-01/sortie=8/c.c10._COPYING_",
        "_temporary/d.c10",
    ):
        write_file(tmp_path / name, VALID)
    readers = wheel_reader, jar_reader
    assert_same_rows(*(each.load(str(tmp_path), filePathColumn="file") for each in readers))


def test_a_file_beside_partitions_without_recursive_lookup(wheel_reader, jar_reader, tmp_path):
    for name in "tail=1/a.c10", "b.c10":
        write_file(tmp_path / name, VALID)
    readers = wheel_reader, jar_reader
    assert_same_rows(*(each.load(str(tmp_path), recursiveFileLookup=False) for each in readers))


def test_a_given_schema_in_any_letter_case(wheel_reader, jar_reader):
    schema, readers = "WORD bigint, label string, file_offset bigint", (wheel_reader, jar_reader)
    assert_same_rows(*(reader.load(str(FLIGHT_PATH), schema=schema) for reader in readers))
