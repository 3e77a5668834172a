"""Alloys far from the data, and inputs that are easily misread."""

from pathlib import Path

import pandas as pd
import pytest


def test_properties_do_not_run_away_far_from_the_data(program):
    # Handbook values of the crystals; a glass is a little lighter and up to a half softer.
    rows = program.table("predict", "Cr", "Mo", "Ta", "W", "Ca40Nb30Ti20Li10", "Si70Fe30")
    assert list(rows.density_g_cm3[:4]) == pytest.approx([7.19, 10.2, 16.7, 19.3], rel=0.25)
    assert (rows.youngs_modulus_GPa[:4] < [279, 329, 1.3 * 186, 411]).all()
    assert rows.density_g_cm3[5] > 2.33
    assert (rows.yield_strength_GPa < 7).all() and (rows.hardness_HV < 2000).all()


def test_hardness_far_from_the_data_is_the_same_in_any_request(program):
    alone = program.table("predict", "W", "--properties", "hardness")
    assert alone.hardness_HV[0] == program.table("predict", "W").hardness_HV[0]


def test_a_titanium_grade_is_not_taken_for_a_compound(program):
    for grade in ("Ti6Al4V", "Ti6Al7Nb"):
        assert "hyphens" in program.refused("predict", grade)
    assert program.table("predict", "Ti2AlC").formula[0] == "Ti50Al25C25"
    assert program.table("predict", "Ti5Al4V", "--basis", "ratio").formula[0] == "Ti50Al40V10"


@pytest.mark.parametrize(
    "table, message",
    [
        ("formula,Tg (°C),Tl\nFe80B20,430,1175\n", "Tl has no unit, but Tg is in °C"),
        ("formula,Tl\nZr55Cu30Al10Ni5,890\nZr52.5Cu17.9Ni14.6Al10Ti5,800\n", "probably in °C"),
    ],
)
def test_a_bare_liquidus_in_celsius_is_refused(program, table, message):
    Path("lab.csv").write_text(table, encoding="utf-8")
    assert message in program.refused("train", "lab.csv", "--output", "lab.model")


def test_failures_are_not_lost(program):
    rows = pd.DataFrame({"formula": [f"Cu{x}Zr{100 - x}" for x in range(40, 90, 5)]})
    rows["E (GPa)"] = [82, 85, 88, 92, 96] + 5 * [None]
    rows["Structure"] = 5 * ["Amorphous"] + 5 * ["crystalline"]
    rows.to_csv("lab.csv", index=False)
    learnt = program.table("train", "lab.csv", "--output", "lab.model")
    assert dict(zip(learnt.property, learnt.rows, strict=True))["glass"] == 10

    rows["Structure"] = "rod"
    rows.to_csv("lab.csv", index=False)
    done = program.run("train", "lab.csv", "--output", "other.model")
    assert done.returncode == 0 and "5 rows hold no measurement" in done.stderr


def test_an_alloy_with_an_excluded_element_is_replaced_not_beaten(program):
    vitreloy = "Zr41.2Ti13.8Cu12.5Ni10Be22.5"
    rows = program.table("design", "--near", vitreloy, "--exclude", "Be", "--evaluations", 2000)
    assert len(rows) > 0 and not rows.formula.str.contains("Be").any()
