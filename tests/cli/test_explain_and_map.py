"""`explain` and `map`, held to what `predict` gives for the same alloys."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

E = "youngs_modulus_GPa"


def test_an_effect_is_the_slope_of_the_prediction(program):
    effects = program.table("explain", "Zr60Cu20Al20", "--add", "Ni").set_index("element")
    moved = ("Zr61Cu19.5Al19.5", "Zr59Cu20.5Al20.5", "(Zr60Cu20Al20)99Ni1", "Zr60Cu20Al20")
    tg = program.table("predict", *moved).Tg_K
    assert effects.Tg_K_per_at_percent["Zr"] == pytest.approx((tg[0] - tg[1]) / 2, abs=1e-3)
    assert effects.Tg_K_per_at_percent["Ni"] == pytest.approx(tg[2] - tg[3], abs=1e-3)
    assert list(effects.at_percent) == pytest.approx([60, 20, 20, 0])
    assert effects.density_g_cm3_per_at_percent["Al"] < 0


def test_no_effect_is_given_for_an_element_without_data(program):
    effects = program.table("explain", "Cu50Zr50", "--add", "Tc").set_index("element")
    assert np.isnan(effects[E + "_per_at_percent"]["Tc"])


@pytest.mark.parametrize("method", [(), ("--method", "paper", "--hidden", 8, "--cycles", 300)])
def test_importance_finds_a_planted_law(program, method):
    density = {"Mg": 1.74, "Ti": 4.51, "Cu": 8.96, "Zr": 6.52, "La": 6.15, "Be": 1.85, "Ni": 8.9}
    rows = [
        (f"{a}{x}{b}{100 - x}", (x * density[a] + (100 - x) * density[b]) / 5)
        for a in density
        for b in density
        for x in (55, 70, 85)
        if a != b
    ]
    pd.DataFrame(rows, columns=["formula", E]).to_csv("law.csv", index=False)
    alone = program.table("explain", "--input", "law.csv", *method, "--report", "law.html")
    errors = alone.set_index("input").mre_E_percent
    assert errors.idxmin() == "density"
    assert errors["density"] < errors["mass_fraction"] / 2
    assert "Correlation of the properties" in Path("law.html").read_text()


def test_options_of_the_other_question_are_refused(program):
    assert "needs a formula" in program.refused("explain", "--add", "Y")
    assert "without a formula" in program.refused("explain", "CuZr", "--repeats", 2)
    assert "--method paper" in program.refused("explain", "--hidden", 5)
    assert "--add" in program.refused("explain", "Zr")


def test_a_ternary_map_covers_the_triangle(program):
    grid = program.table("map", "Zr", "Cu", "Al", "--step", 10, "--report", "map.html")
    assert grid.formula.nunique() == len(grid) == 66
    point = grid.set_index("formula").loc["Zr50Cu40Al10"]
    assert (point.Zr_at_percent, point.Cu_at_percent, point.Al_at_percent) == (50, 40, 10)
    alone = program.table("predict", "Zr50Cu40Al10").iloc[0]
    assert (point[E], point.p_glass) == (alone[E], alone.p_glass)
    assert "uncertainty" in Path("map.html").read_text()
    assert grid.equals(program.table("map", "zr-cu-al", "--step", 10))


def test_a_corner_may_be_an_alloy(program):
    line = program.table("map", "Cu50Zr50", "Al", "--step", 4, "--properties", "Tg")
    assert len(line) == 26
    assert line.formula[2] == "Cu46Zr46Al8"


def test_bad_corners(program):
    assert "two or three" in program.refused("map", "Zr")
    assert "twice" in program.refused("map", "Zr", "Cu", "Zr")
    assert "'Mm'" in program.refused("map", "Zr", "Mm")
