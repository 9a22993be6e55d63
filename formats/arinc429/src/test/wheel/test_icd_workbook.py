"""ICDs in workbooks that openpyxl writes."""

import csv
import datetime

import bowyer_arinc429
import openpyxl
import pytest
from flights import EXAMPLES_DIRECTORY, FLIGHT_PATH

CSV_PATH = EXAMPLES_DIRECTORY / "icd.csv"


def convert_cell(text):
    """Returns a number if a spreadsheet would, so the label 010 becomes 10."""
    try:
        return float(text)
    except ValueError:
        return text or None


def create_example_workbook():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Revision history"])
    sheet = workbook.create_sheet("Labels")
    sheet.append(["Synthetic flight"])
    sheet.merge_cells("A1:K1")
    for row in csv.reader(CSV_PATH.read_text().splitlines()):
        sheet.append([convert_cell(text) for text in row])
    workbook.copy_worksheet(sheet).sheet_state = "hidden"
    return workbook


def read_flight(icd_path):
    return bowyer_arinc429.read(str(FLIGHT_PATH), icd=str(icd_path)).read_all()


def test_workbook_gives_same_rows_as_csv(tmp_path):
    create_example_workbook().save(tmp_path / "icd.xlsx")
    expected = read_flight(CSV_PATH)
    assert expected.num_rows > 0
    assert read_flight(tmp_path / "icd.xlsx").equals(expected)


@pytest.mark.parametrize(
    ("value", "expected_reason"),
    [(datetime.date(2027, 1, 16), "stored as a date"), ("=1/16", "formula with no stored value")],
)
def test_cell_without_typed_value_is_rejected(tmp_path, value, expected_reason):
    workbook = create_example_workbook()
    workbook["Labels"]["I3"] = value
    workbook.save(tmp_path / "icd.xlsx")
    with pytest.raises(ValueError, match=f"line 3, column resolution: .*{expected_reason}"):
        read_flight(tmp_path / "icd.xlsx")
