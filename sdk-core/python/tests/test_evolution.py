"""Files whose schemas differ. `test_vectors.py` covers the rules for each type."""

from decimal import Decimal

import pyarrow as pa
import pytest
from bowyer_lines import DamagedInputError, read
from bowyer_lines._casts import cast_array
from bowyer_lines._evolution import FIELD_ID_KEY, TypeConflictError, merge_schemas
from bowyer_lines._resolved_options import parse_common_options
from bowyer_lines._schemas import merge_file_schemas
from harness import read_entries, write_file
from samples import VALID, create_source, encode_lines, read_ids, read_source, read_table

NARROW = encode_lines("7,200", header="#ID:ubyte,level:ubyte")
CONFLICTING = encode_lines("8,9", header="#id:long,name:long")


def write_files(directory, *contents):
    for index, content in enumerate(contents):
        write_file(directory / f"{index:02}.txt", content)
    return directory


def test_a_missing_column_is_null_and_a_narrower_one_widens(tmp_path):
    write_files(tmp_path, VALID, NARROW, encode_lines("x,4", header="#NAME:string,id:long"))
    names = ["n1", "n2", "n3", None, "x"]
    assert read_table(tmp_path) == pa.table({"id": [1, 2, 3, 7, 4], "name": names})
    assert read_table(tmp_path, columns=["name"]) == pa.table({"name": names})


def test_merge_schema_unites_and_widens_columns(tmp_path):
    write_files(tmp_path / "tail=1", NARROW, VALID)
    with pytest.raises(DamagedInputError, match=r"01\.txt: column ID .* int64.* mergeSchema=true"):
        read_table(tmp_path)
    assert read_table(tmp_path, mergeSchema=True) == pa.table(
        {
            "ID": [7, 1, 2, 3],
            "level": pa.array([200, None, None, None], pa.int16()),
            "name": [None, "n1", "n2", "n3"],
            "tail": pa.array([1] * 4, pa.int32()),
        }
    )


@pytest.mark.parametrize("columns", [None, ["id"], []], ids=str)
def test_a_type_that_does_not_fit_makes_a_bad_file_for_any_selection(tmp_path, columns):
    path = write_files(tmp_path / "in", VALID, CONFLICTING)
    with pytest.raises(DamagedInputError, match=r"01\.txt: column name .* even with mergeSchema"):
        read_table(path, columns=columns)
    assert read_table(path, columns=columns, badRecordsPath=tmp_path / "bad").num_rows == 3
    assert len(read_entries(tmp_path / "bad", "bad_files")) == 1


def test_a_merge_conflict_is_not_corrupt_input(tmp_path):
    with pytest.raises(ValueError, match=r"01\.txt: column name has the type int64 .* string"):
        read(write_files(tmp_path, VALID, CONFLICTING), mergeSchema=True, mode="dropMalformed")


def test_merge_schema_skips_a_bad_file_unless_the_mode_is_failfast(tmp_path):
    write_files(tmp_path, VALID, b"no header\n", NARROW)
    assert read_ids(tmp_path, mergeSchema=True, mode="dropMalformed") == [1, 2, 3, 7]
    with pytest.raises(DamagedInputError, match=r"01\.txt has no header"):
        read(tmp_path, mergeSchema=True)


@pytest.mark.parametrize(
    ("file_types", "expected"),
    [
        ([pa.uint32()], pa.int64()),
        ([pa.int32(), pa.uint32()], pa.int64()),
        ([pa.float32(), pa.uint32()], pa.float64()),
        ([pa.uint32(), pa.int8(), pa.float32()], pa.float64()),
    ],
    ids=str,
)
def test_uint32_merges_as_a_32_bit_integer(file_types, expected):
    schemas = [(None, pa.schema({"a": each, "b": pa.list_(each)})) for each in file_types]
    assert merge_file_schemas(schemas, "").types == [expected, pa.list_(expected)]


def test_a_widened_uint32_merges_with_a_float():
    marked = pa.field("a", pa.int64(), metadata={"bowyer.uint32": "true"})
    schemas = [(None, pa.schema([marked])), (None, pa.schema({"a": pa.float32()}))]
    merged = merge_file_schemas(schemas, "")
    assert merged.equals(pa.schema({"a": pa.float64()}), check_metadata=True)


def test_columns_with_one_name_and_different_ids_do_not_merge():
    schemas = [pa.schema([pa.field("a", "int8", metadata={FIELD_ID_KEY: key})]) for key in "xy"]
    with pytest.raises(TypeConflictError, match="two different columns have the name a"):
        merge_schemas(*schemas)


def test_a_format_option_takes_precedence_over_merge_schema():
    assert not parse_common_options({"mergeSchema": "by-date"}, ["mergeSchema"]).merge_schema


def test_a_given_schema_needs_to_fit_only_one_file(tmp_path):
    write_files(tmp_path, b"no header\n", CONFLICTING, NARROW)
    schema = pa.schema({"id": pa.float32(), "other": pa.date32()})
    source = create_source(tmp_path, mode="dropMalformed")
    assert read_source(source, schema).to_pydict() == {"id": [7.0], "other": [None]}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"id": pa.int32()}, r"Invalid schema: in .*00\.txt, column id has the type int64"),
        ({"nmae": pa.string()}, r"Invalid schema: it has none of the columns .* id, name"),
    ],
)
def test_a_given_schema_that_suits_none_of_20_files_is_rejected(tmp_path, columns, message):
    last = encode_lines("1,a", header="#id:ubyte,nmae:string")
    source = create_source(write_files(tmp_path, *[VALID] * 20, last), mode="dropMalformed")
    with pytest.raises(ValueError, match=message):
        read_source(source, pa.schema(columns))


POINT = pa.struct({"X": pa.uint8(), "unused": pa.bool_()})
WIDE_POINT = pa.struct({"y": pa.string(), "x": pa.float32()})


@pytest.mark.parametrize(
    ("file_type", "table_type", "value", "expected"),
    [
        (pa.uint32(), pa.decimal128(21, 2), 2**32 - 1, Decimal(2**32 - 1)),
        (pa.int64(), pa.decimal128(19, 0), -(2**63), Decimal(-(2**63))),
        (pa.int32(), pa.float64(), 2**31 - 1, 2**31 - 1),
        (pa.bool_(), pa.decimal128(3, 0), True, Decimal(1)),
        (pa.float16(), pa.float64(), 0.5, 0.5),
        (pa.decimal128(3, 1), pa.decimal128(5, 3), Decimal("12.5"), Decimal("12.5")),
        (POINT, WIDE_POINT, {"X": 255}, {"y": None, "x": 255}),
        (pa.list_(POINT, 1), pa.list_(WIDE_POINT), [{"X": 1}], [{"y": None, "x": 1}]),
        (pa.large_list(POINT), pa.list_(WIDE_POINT), [None, {}], [None, {"y": None, "x": None}]),
        (
            pa.map_(pa.uint8(), POINT),
            pa.map_(pa.int64(), WIDE_POINT),
            [(9, {"X": 1})],
            [(9, {"y": None, "x": 1})],
        ),
        (pa.list_(pa.dictionary(pa.int32(), pa.string())), pa.list_(pa.string()), ["a"], ["a"]),
    ],
    ids=str,
)
def test_casts_preserve_the_values_and_nulls_of_a_slice(file_type, table_type, value, expected):
    actual = cast_array(pa.array([value, value, None, value], file_type)[1:], table_type)
    actual.validate(full=True)
    assert (actual.type, actual.to_pylist()) == (table_type, [expected, None, expected])
