"""ARINC 429 words through the wheel."""

import csv
from datetime import UTC, timedelta

import pytest
from bowyer_arinc429 import read
from chapter10 import C10
from flights import FLIGHT_PATH


@pytest.mark.parametrize("name", ["kc135_1MiB", "gss100_pcm"])
def test_recordings_have_the_words_that_pychapter10_reads(recordings_directory, name):
    with (recordings_directory / f"{name}.expected.csv").open() as file:
        expected = [(int(row["word_rtc"]), row["label_octal"]) for row in csv.DictReader(file)]
    path = recordings_directory / f"{name}.c10"
    actual = read(path, columns=["rtc", "label"], mode="dropMalformed").read_all()
    assert list(zip(*actual.to_pydict().values(), strict=True)) == expected


def read_expected_channels(content):
    """Sums the complete packets that pychapter10 reads, by channel and data type."""
    packets, offset = [], 0
    for packet in C10.from_string(content):
        offset += packet.packet_length
        if offset <= len(content):
            packets.append(packet)
    lines = (line.strip().rstrip(";") for line in packets[0].data.decode().splitlines())
    tmats = dict(line.split(":", 1) for line in lines if ":" in line)
    names = {int(tmats[key]): tmats[key.replace("TK1", "DSI")] for key in tmats if "TK1" in key}
    reference = next(packet for packet in packets if packet.data_type == 0x11)
    rows, last_numbers = {}, {}
    for packet in packets:
        channel, number = packet.channel_id, packet.sequence_number
        row = rows.setdefault(
            (channel, packet.data_type),
            {
                "channel": channel,
                "data_type": packet.data_type,
                "name": names.get(channel),
                "packet_count": 0,
                "byte_count": 0,
                "missing_packet_count": 0,
                "first_timestamp": None,
                "last_timestamp": None,
            },
        )
        row["packet_count"] += 1
        row["byte_count"] += packet.packet_length
        row["missing_packet_count"] += (number - last_numbers.get(channel, number - 1) - 1) % 256
        last_numbers[channel] = number
        if packet is not packets[0]:
            elapsed = timedelta(microseconds=(packet.rtc - reference.rtc) // 10)
            time = reference.time.replace(tzinfo=UTC) + elapsed
            row["first_timestamp"] = min(time, row["first_timestamp"] or time)
            row["last_timestamp"] = max(time, row["last_timestamp"] or time)
    return reference.time.year, [rows[key] for key in sorted(rows)]


@pytest.mark.parametrize(("name", "row_count"), [("kc135_1MiB", 22), ("gss100_pcm", 39)])
def test_recordings_have_the_channels_that_pychapter10_reads(recordings_directory, name, row_count):
    path = recordings_directory / f"{name}.c10"
    year, expected = read_expected_channels(path.read_bytes())
    actual = read(path, table="channels", year=year, columns=list(expected[0])).read_all()
    assert actual.num_rows == row_count
    assert actual.to_pylist() == expected


def test_a_packet_removed_from_a_recording_is_missing(recordings_directory, tmp_path):
    content, offset = (recordings_directory / "kc135_1MiB.c10").read_bytes(), 0
    for packet in C10.from_string(content):
        if (packet.channel_id, packet.sequence_number) == (7, 138):
            break
        offset += packet.packet_length
    path = tmp_path / "gap.c10"
    path.write_bytes(content[:offset] + content[offset + packet.packet_length :])
    rows = read(path, table="channels").read_all().to_pylist()
    gaps = [(row["channel"], count) for row in rows if (count := row["missing_packet_count"])]
    assert gaps == [(7, 1)]


def test_columns_and_batch_size_do_not_change_words():
    expected = read(FLIGHT_PATH).read_all()
    expected.validate(full=True)
    actual = read(FLIGHT_PATH, columns=["word", "label"], batchSize=77).read_all()
    assert actual == expected.select(["word", "label"])
    assert read(FLIGHT_PATH, columns=[]).read_all().num_rows == expected.num_rows


def test_pushed_filters_drop_words_in_the_decoder(spark, wheel_reader):
    start = read(FLIGHT_PATH).read_all()["timestamp"][5000].as_py().isoformat()
    frame = wheel_reader.option("filterPushdown", True).load(str(FLIGHT_PATH))
    unfiltered = spark.read.format("wheel").load(str(FLIGHT_PATH)).cache()
    for condition in (
        f"label in ('203', '310', '311') and label != '310' and timestamp > timestamp '{start}'",
        "bus not in (1, 3) and bus <= 3 and sdi < 3 and time_of_year > interval 1 second",
    ):
        query, expected = frame.where(condition), unfiltered.where(condition).toArrow()
        assert query.toArrow().equals(expected)
        scan = query._jdf.queryExecution().executedPlan().collectLeaves().head()
        assert scan.metrics().apply("numOutputRows").value() == expected.num_rows > 0
