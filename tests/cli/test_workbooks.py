"""Cells as Excel formats them."""

import datetime

import openpyxl
import pytest

STATISTICS = ["--responses", "y", "--predictors", "x", "--folds", 2, "--table", "statistics"]


def book(values, number_format=None, title="x"):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.append([title, "y"])
    for row, value in enumerate(values):
        sheet.append([value, row * row])
        if number_format:
            sheet.cell(sheet.max_row, 1).number_format = number_format
    return workbook


@pytest.mark.parametrize(
    ("number_format", "mean"),
    [
        ("0.00%", 3.5),
        ("0.00%_)", 3.5),
        (r"0.0\ %;[Red]General", 3.5),
        ('0.000"%"', 0.035),
        (r"0.000\%", 0.035),
        ('[Red]0.000\\ "mm"', 0.035),
        ("0.00E+00", 0.035),
    ],
)
def test_a_number_reads_as_it_is_shown(program, number_format, mean):
    book([k / 100 for k in range(8)], number_format, "x (%)").save("t.xlsx")
    assert program.table("regress", "t.xlsx", *STATISTICS)["mean"][0] == pytest.approx(mean)


def test_a_number_that_became_a_date_is_refused(program):
    book([1.5, 2, datetime.date(2024, 3, 2), 3, 4, 5, 6, 7]).save("t.xlsx")
    assert "t.xlsx:4: '2024-03-02" in program.refused("regress", "t.xlsx", *STATISTICS)


def test_a_formula_without_a_stored_result_is_refused(program):
    book([1, 2, "=A2+A3", 4, 5, 6, 7, 8]).save("t.xlsx")
    assert "each formula's result" in program.refused("regress", "t.xlsx", *STATISTICS)


def test_a_refusal_names_the_worksheet(program):
    workbook = book(range(8))
    notes = workbook.create_sheet("Notes")
    for row in range(20):
        notes.append([f"setting {row}", row])
    workbook.save("t.xlsx")
    assert "t.xlsx#Notes" in program.refused("regress", "t.xlsx", *STATISTICS)
    assert program.table("regress", "t.xlsx#Sheet", *STATISTICS)["mean"][0] == 3.5
