"""The option `filePathColumn`."""

import bowyer_tables
import pyarrow as pa
import pytest
from bowyer_lines import read
from harness import write_file
from samples import (
    CORRUPT,
    HEADER,
    VALID,
    create_source,
    encode_lines,
    encode_rows,
    read_source,
    read_table,
)


@pytest.mark.parametrize("options", [{}, {"header": HEADER}], ids=str)
def test_each_row_has_the_path_of_its_file(tmp_path, options):
    first = write_file(tmp_path / "tail=1/a 100% [é].txt", encode_rows([7]))
    second = write_file(tmp_path / "tail=2/b.txt", CORRUPT)
    options = {"filePathColumn": "file", "mode": "permissive", **options}
    table = read_table(tmp_path, **options)
    assert table.schema.names == ["id", "name", "_corrupt_record", "file", "tail"]
    assert table["file"].to_pylist() == [f"file:{first}", *[f"file:{second}"] * 3]
    assert read_table(tmp_path, columns=["file"], **options) == table.select(["file"])


def test_bytes_have_a_placeholder_path():
    table = read_table(VALID, filePathColumn="file", columns=["file"])
    assert table.to_pydict() == {"file": ["<bytes>"] * 3}


def test_every_table_has_the_column(tmp_path):
    path = write_file(tmp_path / "a.log", b"#power volts:short\npower 27\n#idle id:byte\n")
    tables = bowyer_tables.read_tables(tmp_path, filePathColumn="file")
    assert tables["power"].to_pydict() == {"volts": [27], "file": [f"file:{path}"]}
    assert tables["idle"].schema.names == ["id", "file"]
    with pytest.raises(ValueError, match=r"filePathColumn is 'ID', which is a column of .*a\.log"):
        bowyer_tables.read_tables(tmp_path, filePathColumn="ID")


@pytest.mark.parametrize("options", [{}, {"header": HEADER}], ids=str)
@pytest.mark.parametrize(("name", "kind"), [("NAME", "a column"), ("Tail", "a partition column")])
def test_the_name_of_another_column_is_rejected(tmp_path, options, name, kind):
    write_file(tmp_path / "tail=1/a.txt", VALID)
    options = {"filePathColumn": name, "mode": "dropMalformed", **options}
    message = f"filePathColumn is '{name}', which is {kind} of"
    with pytest.raises(ValueError, match=message):
        read(tmp_path, **options)
    with pytest.raises(ValueError, match=message):
        read_source(create_source(tmp_path, **options), pa.schema({name: pa.string()}))


def test_the_name_of_a_column_of_a_later_file_is_rejected(tmp_path):
    write_file(tmp_path / "a.txt", VALID)
    write_file(tmp_path / "b.txt", encode_lines("1,a,x", header=f"{HEADER},file:string"))
    with pytest.raises(ValueError, match=r"which is a column of .*b\.txt"):
        read_table(tmp_path, filePathColumn="file", mode="dropMalformed")


@pytest.mark.parametrize("options", [{}, {"header": HEADER}], ids=str)
def test_a_given_schema_must_have_the_column_as_a_string(tmp_path, options):
    path = write_file(tmp_path / "a.txt", encode_rows([7]))
    source = create_source(path, filePathColumn="file", **options)
    table = read_source(source, pa.schema({"FILE": pa.string(), "id": pa.int64()}))
    assert table.to_pydict() == {"FILE": [f"file:{path}"], "id": [7]}
    with pytest.raises(ValueError, match=r"column file is int64\. Make it a STRING"):
        read_source(source, pa.schema({"file": pa.int64()}))
    with pytest.raises(ValueError, match="filePathColumn is 'file', but the schema has no such"):
        read_source(source, pa.schema({"id": pa.int64()}))
