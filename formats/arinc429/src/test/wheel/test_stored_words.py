"""`decode_words` gives the rows of `table=parameters` for words that are already in a table."""

import logging

import bowyer_arinc429
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from bowyer_arinc429 import decode_words
from flights import EXAMPLES_DIRECTORY, VALID
from harness import write_file

FLIGHT_ICD = str(EXAMPLES_DIRECTORY / "icd.csv")
DECODED_COLUMNS = ["parameter", "value", "text", "unit", "status"]
COLUMNS = ["file_offset", "bus_name", *DECODED_COLUMNS]
FUEL_HEADER = "name,label,encoding,lsb,resolution"
#: Label 001 with a raw value of 3. Its parity bit is set, so it is negative as an int32.
FUEL_WORD = 0xE000_0D80


@pytest.fixture
def flight(tmp_path):
    write_file(tmp_path / "flight.c10", VALID)
    return str(tmp_path / "flight.c10")


@pytest.fixture
def words(flight):
    return bowyer_arinc429.read(flight).read_all()


@pytest.fixture
def expected_rows(flight):
    rows = bowyer_arinc429.read(flight, icd=FLIGHT_ICD, columns=COLUMNS).read_all().to_pylist()
    assert len(rows) > 1000
    return rows


@pytest.fixture
def fuel_icd(tmp_path):
    path = tmp_path / "fuel.csv"
    path.write_text(f"{FUEL_HEADER}\nfuel,1,bnr,11,2")
    return path


def test_parquet_words_equal_parameters_table(words, expected_rows, tmp_path):
    pq.write_table(words, tmp_path / "words.parquet")

    decoded = decode_words(pq.read_table(tmp_path / "words.parquet"), icd=FLIGHT_ICD)

    assert decoded.column_names == words.column_names + DECODED_COLUMNS
    assert decoded.select(COLUMNS).to_pylist() == expected_rows


def test_batch_reader_and_iterator_give_same_kind(words, expected_rows):
    options = {"icd": FLIGHT_ICD, "columns": COLUMNS}
    batch = decode_words(words.combine_chunks().to_batches()[0], **options)
    reader = decode_words(words.to_reader(100), **options)
    batches = decode_words(iter(words.to_batches(101)), **options)

    assert isinstance(batch, pa.RecordBatch)
    assert batch.to_pylist() == expected_rows
    assert reader.read_all().to_pylist() == expected_rows
    assert pa.Table.from_batches(batches).to_pylist() == expected_rows


def test_map_in_arrow_equals_parameters_table(spark, words, expected_rows, tmp_path):
    pq.write_table(words.drop_columns("time_of_year"), tmp_path / "words.parquet")
    options = {"icd": FLIGHT_ICD, "columns": COLUMNS}

    decoded = spark.read.parquet(str(tmp_path / "words.parquet")).mapInArrow(
        lambda batches: decode_words(batches, **options),
        "file_offset bigint, bus_name string, parameter string, value double, text string,"
        " unit string, status string",
    )

    assert decoded.toArrow().to_pylist() == expected_rows


def test_pandas_column_with_null_is_decoded(fuel_icd):
    frame = pa.table({"word": [FUEL_WORD, None]}).to_pandas()
    assert frame["word"].dtype == "float64"

    decoded = decode_words(frame, icd=fuel_icd).to_pydict()

    assert (decoded["value"], decoded["status"]) == ([6.0, None], ["normal", None])


def test_view_types_of_polars_are_decoded_and_kept(fuel_icd):
    fuel_icd.write_text(f"{FUEL_HEADER},bus_name,path_pattern\nfuel,1,bnr,11,2,FQS,N1")
    names = pa.array(["FQS", "IRS"], pa.string_view())
    table = pa.table(
        {
            "word": pa.array([FUEL_WORD] * 2, pa.uint32()),
            "bus_name": pa.DictionaryArray.from_arrays(pa.array([1, 0], pa.uint32()), names),
            "file_path": pa.array(["N1/a", "N1/b"], pa.string_view()),
            "tags": pa.array(
                [[], [{"a": b"x"}]], pa.large_list(pa.struct({"a": pa.binary_view()}))
            ),
        }
    )

    decoded = decode_words(table, icd=fuel_icd, columns=[*table.column_names, "value"])

    assert decoded.to_pylist() == [table.to_pylist()[1] | {"value": 6.0}]


def test_int32_word_with_sign_bit_is_decoded(fuel_icd):
    table = pa.table({"word": pa.array([FUEL_WORD - 2**32], pa.int32())})
    assert decode_words(table, icd=fuel_icd)["value"].to_pylist() == [6.0]


def test_empty_table_has_decoded_columns(words):
    decoded = decode_words(words.schema.empty_table(), icd=FLIGHT_ICD, columns=COLUMNS)
    assert (decoded.num_rows, decoded.column_names) == (0, COLUMNS)


def test_icd_is_parsed_again_only_after_it_changes(fuel_icd, caplog):
    table = pa.table({"word": [FUEL_WORD]})
    values = []
    with caplog.at_level(logging.WARNING):
        for resolution in (2, 2, 2, 5):
            fuel_icd.write_text(f"{FUEL_HEADER},Owner\nfuel,1,bnr,11,{resolution},Ann")
            values += decode_words(table, icd=fuel_icd)["value"].to_pylist()

    assert values == [6.0, 6.0, 6.0, 15.0]
    # Each parse logs the ignored column once.
    assert caplog.text.count("Ignoring the columns") == 2


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"word": [2**32]}, {}, "Invalid word: 4294967296"),
        ({"word": [-1]}, {}, "Invalid word: -1"),
        ({"word": [1.5]}, {}, "Invalid value in the column word"),
        ({"word": pa.array([2**63], pa.uint64())}, {}, "Invalid value in the column word"),
        ({"word": pa.array([1], pa.float32())}, {}, "Invalid type of the field word: float"),
        ({"data": [1]}, {}, "no field word"),
        ({"word": [1]}, {"icd": FLIGHT_ICD}, "no field channel"),
        ({"word": [1]}, {"icd": None}, "without an ICD"),
        ({"word": [1]}, {"icd": "absent.csv"}, "Cannot read 'absent.csv' for option icd"),
        ({"word": [1]}, {"year": 2011}, "There is no option year"),
        ({"word": [1]}, {"columns": ["valu"]}, "Invalid name in columns: 'valu'"),
        ({"word": [1], "status": ["ok"]}, {}, "two columns named status"),
    ],
)
def test_invalid_input_is_rejected(fuel_icd, columns, options, message):
    with pytest.raises(ValueError, match=message):
        decode_words(pa.table(columns), **{"icd": fuel_icd} | options)
