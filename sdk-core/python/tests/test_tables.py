"""Files with several tables, through the decoder in `decoder/sequential/`."""

import gzip
import json
import logging
from datetime import UTC, datetime
from decimal import Decimal

import bowyer_lines
import bowyer_tables
import pyarrow as pa
import pytest
from bowyer_tables import DamagedInputError, _input, read, read_tables
from harness import read_entries, write_file
from samples import VALID, create_source, read_source

OLD_LOG = b"#gps id:byte,at:point\n#idle id:byte\ngps 1,2\n#power volts:float\npower 28\ngps 3,\n"
NEW_LOG = b"#gps speed:float,ID:long,at:wide_point\ngps 4,5,6\n"
POWER_LOG = b"#power volts:short\npower 27\n"
CORRUPT_LOG = b"#gps id:byte\ngps 1\n!skip noise\ngps 2\n!panic overflow\ngps 3\n"


@pytest.fixture
def logs(tmp_path):
    write_file(tmp_path / "tail=1/a.log", POWER_LOG)
    write_file(tmp_path / "tail=1/b.log", OLD_LOG)
    write_file(tmp_path / "tail=2/c.log.gz", gzip.compress(NEW_LOG))
    return tmp_path


def test_a_file_without_the_table_gives_no_rows(logs):
    assert read(logs, table="power", mergeSchema=True).read_all().to_pydict() == {
        "volts": [27, 28],
        "tail": [1, 1],
    }
    assert read(logs, table="idle").read_all().shape == (0, 2)


@pytest.mark.parametrize("mode", ["failfast", "dropMalformed"])
@pytest.mark.parametrize(
    ("options", "problem"), [({}, "is not set"), ({"table": "gsp"}, "is 'gsp', which no file has")]
)
def test_a_table_that_no_file_has_lists_the_candidates(logs, options, problem, mode):
    message = f"Option table {problem}. Set it to one of gps, idle, power"
    with pytest.raises(ValueError, match=message):
        read(logs, mode=mode, **options)
    source = create_source(logs, bowyer_tables, mode=mode, **options)
    with pytest.raises(ValueError, match=message):
        read_source(source, pa.schema({"id": pa.int64()}))


@pytest.mark.parametrize("mode", ["failfast", "dropMalformed"])
def test_a_table_that_only_corrupt_files_could_have_is_an_invalid_option(tmp_path, mode):
    write_file(tmp_path / "a.log", CORRUPT_LOG)
    message = r"they match no input file. In .*a\.log: .* The table gsp is not among .*: gps"
    with pytest.raises(ValueError, match=message):
        read(tmp_path, table="gsp", mode=mode)
    source = create_source(tmp_path, bowyer_tables, table="gsp", mode=mode)
    with pytest.raises(ValueError, match=message):
        read_source(source, pa.schema({"id": pa.int64()}))


def test_a_corrupt_file_without_the_table_is_a_bad_file_if_another_has_it(tmp_path):
    write_file(tmp_path / "a.log", CORRUPT_LOG)
    write_file(tmp_path / "b.log", POWER_LOG)
    assert read(tmp_path, table="power", mode="dropMalformed").read_all().num_rows == 1
    reader = read(tmp_path, table="power")
    with pytest.raises(DamagedInputError, match=r"a\.log"):
        reader.read_all()


def test_a_given_schema_finds_its_table_after_more_than_20_files(tmp_path):
    for index in range(22):
        write_file(tmp_path / f"{index:02}.log", NEW_LOG if index == 21 else POWER_LOG)
    source = create_source(tmp_path, bowyer_tables, table="gps")
    assert read_source(source, pa.schema({"id": pa.int64()})).to_pydict() == {"id": [5]}


def test_a_truncated_compressed_file_without_the_table_is_corrupt(tmp_path):
    write_file(tmp_path / "in/a.log", NEW_LOG)
    write_file(tmp_path / "in/b.log.gz", gzip.compress(POWER_LOG)[:-4])
    table = read(tmp_path / "in", table="gps", badRecordsPath=tmp_path / "bad").read_all()
    [entry] = read_entries(tmp_path / "bad")
    assert table.num_rows == 1
    assert "cannot decompress" in entry["reason"]


def test_list_tables_gives_each_schema(logs):
    listing = read(logs / "tail=1/a.log", listTables=True).read_all()
    assert listing.to_pylist() == [
        {"path": f"file:{logs}/tail=1/a.log", "table": "power", "schema": "volts SMALLINT"}
    ]


@pytest.mark.parametrize("batch_size", [1, None])
def test_read_tables_equals_a_merged_read_of_each_table(logs, batch_size):
    tables = read_tables(logs, batchSize=batch_size)
    assert list(tables) == ["power", "gps", "idle"]
    assert tables == {name: read(logs, table=name, mergeSchema=True).read_all() for name in tables}
    assert tables["gps"].to_pydict() == {
        "id": [1, 3, 5],
        "at": [{"x": 2, "label": None}, None, {"x": 6, "label": "6"}],
        "speed": [None, None, 4],
        "tail": [1, 1, 2],
    }


def test_read_tables_reads_each_byte_once(tmp_path, monkeypatch):
    content = b"".join(b"#t%d id:byte\n" % i + b"t%d 1\n" % i * 5000 for i in range(20))
    byte_counts, read_into = [], _input._RawFile.readinto

    def count_bytes(file, buffer):
        byte_counts.append(read_into(file, buffer))
        return byte_counts[-1]

    monkeypatch.setattr(_input._RawFile, "readinto", count_bytes)
    tables = read_tables(write_file(tmp_path / "a.log", content))
    assert [table.num_rows for table in tables.values()] == [5000] * 20
    assert sum(byte_counts) == len(content)


def test_read_tables_counts_the_rows_of_a_table_without_columns(tmp_path):
    tables = read_tables(write_file(tmp_path / "a.log", b"#tick \ntick \ntick \n"))
    assert tables["tick"].shape == (2, 0)


def test_read_tables_applies_the_mode(tmp_path):
    path = tmp_path / "in"
    write_file(path / "tail=1/a.log", CORRUPT_LOG)
    write_file(path / "tail=2/b.log", b"garbage")
    write_file(path / "tail=2/c.zip", POWER_LOG)
    with pytest.raises(DamagedInputError, match=rf"offset {CORRUPT_LOG.index(b'!')} .* noise"):
        read_tables(path)

    tables = read_tables(path, badRecordsPath=tmp_path / "bad", metricsPath=tmp_path / "metrics")
    assert (list(tables), tables["gps"]["id"].to_pylist()) == (["gps"], [1, 2])
    metrics = read_entries(tmp_path / "metrics")
    counts = [(each["lines"], each["bad_records"], each["bad_files"]) for each in metrics]
    assert counts == [(5, 2, 0), (1, 0, 1), (0, 0, 1)]

    permissive_tables = read_tables(path, mode="permissive")
    corrupt_rows = permissive_tables.pop("_corrupt_record").to_pydict()
    assert (permissive_tables, corrupt_rows["tail"]) == (tables, [1, 1, 2, 2])
    entries = [json.loads(text) for text in sorted(corrupt_rows["_corrupt_record"])]
    assert entries == read_entries(tmp_path / "bad")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r"table power of .*b\.log: column volts has the type string .* int16"),
        ({"mode": "permissive", "columnNameOfCorruptRecord": "power"}, "is a table of"),
        ({"columns": ["volts"]}, "There is no option columns"),
    ],
)
def test_read_tables_rejects_conflicts(tmp_path, options, message):
    write_file(tmp_path / "a.log", POWER_LOG)
    write_file(tmp_path / "b.log", b"#power volts:string\n")
    with pytest.raises(ValueError, match=message):
        read_tables(tmp_path, **options)


def test_read_tables_rejects_a_partition_with_the_name_of_a_column(tmp_path):
    write_file(tmp_path / "Volts=1/a.log", POWER_LOG)
    with pytest.raises(ValueError, match=r"directory Volts= .* column volts"):
        read_tables(tmp_path)


def test_read_tables_needs_a_format_with_tables(tmp_path):
    with pytest.raises(ValueError, match="no named tables"):
        bowyer_lines.read_tables(write_file(tmp_path / "a.txt", VALID))


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (logging.WARNING, [(logging.ERROR, "error"), (logging.WARNING, "warn")]),
        (
            logging.INFO,
            [(logging.ERROR, "error"), (logging.WARNING, "warn"), (logging.INFO, "info")],
        ),
    ],
)
def test_the_log_crate_reaches_the_package_logger(tmp_path, caplog, level, expected):
    caplog.set_level(level, "bowyer_tables")
    read_tables(write_file(tmp_path / "a.log", b"!log error\n!log warn\n!log info\n!log debug\n"))
    actual = [(record.levelno, record.getMessage()) for record in caplog.records]
    assert actual == [(number, f"parser: {text}") for number, text in expected]


def test_every_row_type_reaches_spark(spark, tmp_path):
    header = b"#all a:byte,b:ulong,c:decimal,d:enum,e:pair,f:times,g:map,h:point\n"
    write_file(tmp_path / "a.log", POWER_LOG)
    write_file(tmp_path / "b.log", header + b"all -1,-1,-1,-1,-1,1,-1,-1\nall ,,,,,,,\n")
    write_file(tmp_path / "c.log", b"#all h:wide_point\nall 7\n")
    bowyer_tables.register(spark)
    frame = spark.read.load(str(tmp_path), "tables", table="all", mergeSchema=True)
    assert frame.schema.simpleString() == (
        "struct<a:tinyint,b:decimal(20,0),c:decimal(5,2),d:string,e:array<smallint>,"
        "f:array<timestamp>,g:map<string,bigint>,h:struct<x:bigint,label:string>>"
    )
    assert [list(row.values()) for row in frame.toArrow().to_pylist()] == [
        [
            -1,
            Decimal(2**64 - 1),
            Decimal("-0.01"),
            "down",
            [255, 0],
            [datetime(1970, 1, 1, microsecond=1, tzinfo=UTC)],
            [("-1", 2**32 - 1)],
            {"x": -1, "label": None},
        ],
        [None] * 8,
        [None] * 7 + [{"x": 7, "label": "7"}],
    ]
