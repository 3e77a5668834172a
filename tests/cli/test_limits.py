"""Input past the limits in docs/limits.md is refused, by name, before it takes time or memory."""

import gzip
import zipfile
from pathlib import Path

import pytest

DEEP = 100_000
QUENCH = ["quench", "Cu50Zr50", "--potential", "zhou2004", "--output", "out"]
DUMP = "ITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\nITEM: ATOMS id x y z\n"


def workbook(rows, texts="", sheets=1):
    with zipfile.ZipFile("in", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", "<w><sheets>" + '<s id="1"/>' * sheets + "</sheets></w>")
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            '<r><r Id="1" Target="a"/><r Type="/sharedStrings" Target="b"/></r>',
        )
        book.writestr("xl/a", f"<w><sheetData>{rows}</sheetData></w>")
        book.writestr("xl/b", f"<s><si><t>{texts}</t></si></s>")


FILES = {
    "atoms": (["structure"], lambda: DUMP.format(10**12), "from 1 to 500000000"),
    "absent atoms": (["structure"], lambda: DUMP.format(4 * 10**8), "ends after 0 of"),
    "line of a structure": (["structure"], lambda: "1 " * 9_000_000, "limit of 16 MB"),
    "line of a table": (["curve"], lambda: "a,b\n" + "1," * 9_000_000, "in:2: the line is longer"),
    "columns": (["curve"], lambda: "1," * 10**6 + "\n1,2\n", "limit is 100000"),
    "cells": (["curve"], lambda: "a," * 10**4 + "\n1,2" * 10**5, "10001 columns"),
    "toml brackets": (["study", "run", "--output", "out"], lambda: "a=" + "[" * DEEP, "256"),
    "toml key": (["study", "run", "--output", "out"], lambda: "a." * DEEP + "a=1", "1000 parts"),
    "regression model": (["plasticity", "--model"], lambda: " " * 17_000_000, "limit of 16 MB"),
    "json": (
        ["plasticity", "--cu", "50", "--temperature", "100", "--model"],
        lambda: '{"a":' + "[" * DEEP + "]" * DEEP + ',"b":1,"c":2}',
        "is damaged",
    ),
}


@pytest.mark.parametrize("case", FILES)
def test_a_file_past_a_limit_is_refused(program, case):
    command, content, cause = FILES[case]
    Path("in").write_text(content())
    message = program.refused(*command, "in")
    assert "in:" in message
    assert cause in message


@pytest.mark.parametrize("command", ["curve", "structure"])
def test_a_gzip_that_unpacks_to_far_too_much_is_refused(program, command):
    Path("in").write_bytes(gzip.compress((b"#" * 1023 + b"\n") * 1024) * 2000)
    assert "in: unpacks to more than the limit of 200 times" in program.refused(command, "in")


@pytest.mark.parametrize(
    "parts",
    [
        {"rows": "<!--" + " " * 10**6 + "-->", "sheets": 5000},
        {"rows": '<row><c t="s"><v>0</v></c></row>' * 5000, "texts": "a" * 10**6},
    ],
    ids=["one sheet many times", "one text many times"],
)
def test_a_workbook_that_unpacks_to_far_too_much_is_refused(program, parts):
    workbook(**parts)
    assert "in: unpacks to more than the limit of 32 MB" in program.refused("curve", "in")


def test_deep_nesting_does_not_overflow_the_stack(program):
    workbook("<a>" * DEEP + "</a>" * DEEP)
    assert "in: is empty" in program.refused("curve", "in")
    assert "2000 characters" in program.refused("predict", "(" * DEEP)
    assert "16 brackets" in program.refused("predict", "(" * 1000)
    Path("out").mkdir()
    Path("out/run.json").write_text('{"a":' + "[" * DEEP + "]" * DEEP + ',"b":1,"c":2}')
    assert "run.json" in program.refused(*QUENCH)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*QUENCH, "--atoms", "1e12"], "500000000"),
        ([*QUENCH, "--cooling-rate", "1"], "the limit is 1e+12"),
        ([*QUENCH, "--threads", "1e9"], "at most 4096"),
        (["screen", "--count", "1e15"], "at most"),
        (["evaluate", "in", "--folds", "1e9"], "at most 1000"),
        (["structure", "in", "--rdf-bin", "1e-9"], "at least"),
    ],
)
def test_a_huge_count_is_refused(program, arguments, cause):
    assert cause in program.refused(*arguments)


def test_voronoi_cells_fill_a_nearly_empty_box(program):
    Path("in.xyz").write_text('2\nLattice="9e8 0 0 0 9e8 0 0 0 9e8"\nCu 0 0 0\nCu 2.5 0 0\n')
    atoms = program.table("structure", "in.xyz", "--table", "atoms")
    assert atoms["voronoi_volume_A3"].sum() == pytest.approx(9e8**3)
