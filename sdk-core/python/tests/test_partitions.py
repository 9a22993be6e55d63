"""Partition columns that change after `load`, and timestamps in directory names."""

from datetime import UTC, datetime

import pyarrow as pa
import pytest
from bowyer_lines import read
from harness import write_file
from samples import HEADER, VALID, create_source, read_source

TIMESTAMP_SCHEMA = pa.schema({"id": pa.int64(), "start": pa.timestamp("us", "UTC")})


@pytest.mark.parametrize(
    ("first_name", "late_name", "message"),
    [
        ("_SUCCESS", "tail=1/b.txt", r"tail=1/b.txt: .* columns \['tail'\], .* loaded with \[\]"),
        ("tail=1/a.txt", "tail=1/day=2/b.txt", r"\['tail', 'day'\], .* loaded with \['tail'\]"),
        ("tail=1/a.txt", "tail=N2/b.txt", "tail=N2 is not a valid int32"),
    ],
)
def test_a_late_partition_that_the_schema_cannot_hold_is_an_error(
    tmp_path, first_name, late_name, message
):
    write_file(tmp_path / first_name, VALID)
    source = create_source(tmp_path, header=HEADER)
    schema = source.schema()
    stream_reader = source.streamReader(schema)
    stream_reader.latestOffset()
    write_file(tmp_path / late_name, VALID)
    for list_input in stream_reader.latestOffset, source.reader(schema).partitions:
        with pytest.raises(ValueError, match=message):
            list_input()


def test_a_given_schema_may_omit_partition_columns(tmp_path):
    write_file(tmp_path / "tail=1/a.txt", VALID)
    table = read_source(create_source(tmp_path), pa.schema({"id": pa.int64()}))
    assert table.to_pydict() == {"id": [1, 2, 3]}


@pytest.mark.parametrize("text", ["2024-07-01 14%3A00%3A00", "2024-07-01T11%3A00%3A00-01%3A00"])
def test_time_zone_applies_to_a_partition_value_without_an_offset(tmp_path, text):
    write_file(tmp_path / f"start={text}/a.txt", VALID)
    table = read_source(create_source(tmp_path, timeZone="Europe/Berlin"), TIMESTAMP_SCHEMA)
    assert table["start"].to_pylist() == [datetime(2024, 7, 1, 12, tzinfo=UTC)] * 3


def test_a_partition_value_without_an_offset_needs_time_zone(tmp_path):
    write_file(tmp_path / "start=2024-07-01/a.txt", VALID)
    with pytest.raises(ValueError, match=r"start=2024-07-01 is not a valid .* option timeZone"):
        read_source(create_source(tmp_path), TIMESTAMP_SCHEMA)


def test_a_time_zone_without_effect_names_recorded_time_zone(tmp_path):
    write_file(tmp_path / "tail=1/a.txt", VALID)
    for load in (
        lambda: read(tmp_path, timeZone="UTC"),
        create_source(tmp_path, timeZone="UTC").schema,
        lambda: read_source(create_source(tmp_path, timeZone="UTC"), TIMESTAMP_SCHEMA),
    ):
        with pytest.raises(ValueError, match=r"timeZone \(UTC\) has no effect.*recordedTimeZone"):
            load()
