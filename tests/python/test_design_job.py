"""Design, weigh out, measure and design again, by command line and in Python."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ase.data import atomic_masses, atomic_numbers

import glassforge as gf

REQUEST = {
    "base": "Zr",
    "exclude": "Be,Ni",
    "want": "Dmax>=5",
    "maximize": "elastic_limit",
    "charge_g": 20,
    "evaluations": 4000,
}


@pytest.fixture(params=["command line", "Python"])
def call(request, program):
    def in_shell(command, *words, **options):
        for name, value in options.items():
            words += ("--" + name.replace("_", "-"),) + (() if value is True else (value,))
        return program.table(command, *words)

    def in_python(command, *words, **options):
        return getattr(gf, command)(*words, **options)

    return in_shell if request.param == "command line" else in_python


@pytest.fixture
def published(program):
    """A small stand-in for the fetched tables: the bundled model's view of two systems."""
    grid = [(x, al) for x in range(15, 50, 5) for al in range(5, 25, 5)]
    alloys = [f"Zr{100 - x - al}{metal}{x}Al{al}" for metal in ("Cu", "Co") for x, al in grid]
    rows = program.table("predict", *alloys, "--properties", "E,yield,Dmax")
    rows["glass"] = np.where(rows.p_bulk > 0.5, "bulk", "ribbon")
    crystals = pd.DataFrame({"formula": [f"Zr{100 - x}Al{x}" for x in range(2, 14, 2)]})
    Path("cache/alloys").mkdir(parents=True)
    rows = pd.concat([rows, crystals.assign(glass="crystal")])
    rows.to_csv("cache/alloys/merged-1.csv", index=False)


def check_list(alloys):
    assert len(alloys) > 0 and (alloys.Dmax_mm >= 5).all()
    assert alloys.elastic_limit_percent_low.is_monotonic_decreasing
    for _, row in alloys.iterrows():
        shares = {symbol: int(n) for symbol, n in re.findall(r"(\D+)(\d+)", row.formula)}
        assert row.formula.startswith("Zr") and not {"Be", "Ni"} & set(shares)
        grams = row[[symbol + "_g" for symbol in shares]].to_numpy(float)
        moles = grams / [atomic_masses[atomic_numbers[symbol]] for symbol in shares]
        assert grams.sum() == pytest.approx(20)
        assert 100 * moles / moles.sum() == pytest.approx(list(shares.values()), abs=0.01)


def test_ten_castings_change_the_design(call, published, root):
    check_list(call("design", **REQUEST))

    book = root / "examples" / "castings.xlsx"
    learnt = call("train", book, with_public=True, output="lab.model").set_index("property")
    assert learnt.own_rows["yield_strength_GPa"] == 8 and learnt.own_rows["glass"] == 10
    before = call("predict", input=book).set_index("formula")
    after = call("predict", input=book, model="lab.model").set_index("formula")
    cast = pd.read_excel(book, header=3, index_col="Nominal composition (at.%)")
    measured = cast["σy (MPa)"] / cast["E (GPa)"] / 10
    errors = [(rows.elastic_limit_percent - measured).abs().mean() for rows in (before, after)]
    assert errors[1] < 0.6 * errors[0]
    failed = cast.index[cast.XRD != "amorphous"]
    assert (after.p_bulk[failed] < 0.5).all() and (before.p_bulk[failed] > 0.5).all()

    again = call("design", **REQUEST, model="lab.model")
    check_list(again)
    assert "Hf" in again.formula[0] and "Co" not in again.formula[0]
