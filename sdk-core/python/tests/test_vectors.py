"""Replays the test vectors that the Java host replays too."""

import json
import re
from contextlib import nullcontext
from itertools import zip_longest
from pathlib import Path

import pyarrow as pa
import pytest
from bowyer_lines._compression import CODECS, find_codec_suffix
from bowyer_lines._decoder import ARCHIVE_SUFFIX
from bowyer_lines._evolution import FIELD_ID_KEY, TypeConflictError, check_fit, match_fields
from bowyer_lines._input import open_input
from bowyer_lines._listing import is_hidden
from bowyer_lines._resolved_options import parse_common_options, select_declared_options
from bowyer_lines._schemas import merge_file_schemas
from bowyer_lines._storage import DataFile
from bowyer_lines._widening import widen_schema
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema
from pyspark.sql.types import StructType

VECTORS_DIRECTORY = Path(__file__).parents[2] / "test-vectors"
OPTIONS = json.loads((VECTORS_DIRECTORY / "common-options.json").read_text())
WIDENING = json.loads((VECTORS_DIRECTORY / "type-widening.json").read_text())
EVOLUTION = json.loads((VECTORS_DIRECTORY / "schema-evolution.json").read_text())
FILE_NAMES = json.loads((VECTORS_DIRECTORY / "file-names.json").read_text())
TIME_UNITS = {"SECOND": "s", "MILLISECOND": "ms", "MICROSECOND": "us", "NANOSECOND": "ns"}


def parametrize_cases(vectors, key, section="cases"):
    cases = [case for case in vectors[section] if key in case]
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.get("name", str(case)))


def expect_error(error_type, case):
    lookaheads = (f"(?=.*{re.escape(keyword)})" for keyword in case["errorKeywords"])
    return pytest.raises(error_type, match="".join(lookaheads))


def parse_options(case):
    names = case.get("formatOptions", OPTIONS["formatOptions"])
    return parse_common_options(select_declared_options(case["given"], names, strict=False), names)


def parse_field(field):
    """Parses Arrow's JSON integration format, for which PyArrow has no public reader."""
    data_type = parse_type(field["type"], [parse_field(child) for child in field["children"]])
    if "dictionary" in field:
        data_type = pa.dictionary(parse_type(field["dictionary"]["indexType"], []), data_type)
    return pa.field(field["name"], data_type, field["nullable"])


def parse_type(spec, children):
    unit = TIME_UNITS.get(spec.get("unit"))
    factories = {
        "int": lambda: pa.type_for_alias(f"{'' if spec['isSigned'] else 'u'}int{spec['bitWidth']}"),
        "floatingpoint": {"HALF": pa.float16, "SINGLE": pa.float32, "DOUBLE": pa.float64}.get(
            spec.get("precision")
        ),
        "decimal": lambda: getattr(pa, f"decimal{spec['bitWidth']}")(
            spec["precision"], spec["scale"]
        ),
        "largeutf8": pa.large_string,
        "utf8view": pa.string_view,
        "largebinary": pa.large_binary,
        "binaryview": pa.binary_view,
        "fixedsizebinary": lambda: pa.binary(spec["byteWidth"]),
        "date": pa.date64 if unit else pa.date32,
        "time": lambda: pa.time64(unit),
        "timestamp": lambda: pa.timestamp(unit, spec.get("timezone")),
        "duration": lambda: pa.duration(unit),
        "interval": pa.month_day_nano_interval,
        "list": lambda: pa.list_(*children),
        "largelist": lambda: pa.large_list(*children),
        "listview": lambda: pa.list_view(*children),
        "fixedsizelist": lambda: pa.list_(*children, spec["listSize"]),
        "struct": lambda: pa.struct(children),
        "map": lambda: pa.map_(*children[0].type),
    }
    name = spec["name"]
    return factories[name]() if name in factories else pa.type_for_alias(name)


@parametrize_cases(OPTIONS, "resolved")
def test_valid_options_resolve(case):
    options = parse_options(case)
    actual = {
        "mode": options.mode.value,
        "badRecordsPath": options.bad_records_path,
        "metricsPath": options.metrics_path,
        "columnNameOfCorruptRecord": options.corrupt_record_column,
        "filePathColumn": options.file_path_column,
        "batchSize": options.batch_size,
        "splitFiles": options.split_files,
    }
    assert actual == OPTIONS["defaults"] | case["resolved"]


@parametrize_cases(OPTIONS, "errorKeywords")
def test_invalid_options_are_rejected(case):
    with expect_error(ValueError, case):
        parse_options(case)


@parametrize_cases(WIDENING, "sparkType")
def test_supported_types_widen(case):
    [field] = widen_schema(pa.schema([parse_field(case["field"])]))
    spark_type = from_arrow_type(field.type, prefer_timestamp_ntz=True)
    assert spark_type.simpleString() == case["sparkType"]


@parametrize_cases(WIDENING, "errorKeywords")
def test_lossy_types_are_rejected(case):
    schema = pa.schema([parse_field(case["field"])])
    with expect_error(TypeError, case):
        widen_schema(schema)


@pytest.fixture
def parse_ddl(spark):
    """Spark's own parser needs a session."""
    return lambda ddl: to_arrow_schema(StructType.fromDDL(ddl), timezone="UTC")


def merge_case(case, parse_ddl):
    file = DataFile("file:/a.txt", 1, 0, {})
    return merge_file_schemas([(file, parse_ddl(ddl)) for ddl in case["schemas"]], "the schema")


@parametrize_cases(EVOLUTION, "fits", "fits")
def test_a_file_type_fits_only_a_type_that_holds_it(case, parse_ddl):
    file_type, table_type = parse_ddl(f"a {case['fileType']}, b {case['tableType']}").types
    rejection = pytest.raises(TypeConflictError, match=r"column speed.*mergeSchema")
    with nullcontext() if case["fits"] else rejection:
        check_fit(file_type, table_type, "speed")


@parametrize_cases(EVOLUTION, "merged", "merges")
def test_compatible_schemas_merge(case, parse_ddl):
    assert merge_case(case, parse_ddl) == parse_ddl(case["merged"])


@parametrize_cases(EVOLUTION, "errorKeywords", "merges")
def test_conflicting_schemas_are_rejected(case, parse_ddl):
    with expect_error(ValueError, case):
        merge_case(case, parse_ddl)


@parametrize_cases(EVOLUTION, "matches", "nameMatching")
def test_columns_match_by_id_or_name(case):
    def create_fields(side):
        pairs = zip_longest(case[f"{side}Names"], case.get(f"{side}Ids", ()))
        return [pa.field(name, "int8", metadata=key and {FIELD_ID_KEY: key}) for name, key in pairs]

    indices = match_fields(create_fields("table"), create_fields("file"), use_ids=True)
    assert [None if i is None else case["fileNames"][i] for i in indices] == case["matches"]


@parametrize_cases(FILE_NAMES, "hidden", "hidden")
def test_hidden_names(case):
    assert is_hidden(case["name"]) == case["hidden"]


@parametrize_cases(FILE_NAMES, "archive", "suffixes")
def test_compression_and_archive_suffixes(case):
    assert find_codec_suffix(case["name"]) == case["compressionSuffix"]
    assert bool(ARCHIVE_SUFFIX.search(case["contentName"])) == case["archive"]
    if case["compressionSuffix"] in (None, *CODECS):
        assert open_input(DataFile(f"file:/{case['name']}", 1, 0, {})).name == case["contentName"]
