"""From `design` to a report that compares the candidates, by both faces."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import glassforge as gf

QUICK = {"atoms": 128, "cooling_rate": 2e14, "strain_rate": 2e10}


def test_designs_are_compared_as_a_study(program):
    designs = gf.design(elements=["Zr", "Cu", "Al"], components=3, maximize="yield", top=3)
    gf.study_init("study.toml", formulas=designs, samples=1, **QUICK)
    designs.to_csv("designs.csv", index=False)
    options = [f"--{name.replace('_', '-')}={value}" for name, value in QUICK.items()]
    done = program.run("study", "init", "more.toml", "--formulas", "designs.csv", *options)
    assert "sheng-zr-cu-al" in done.stderr

    gf.study_run("study.toml", output="out")
    once = gf.study_report("out")
    assert list(once["formula"]) == list(designs["formula"])
    assert once["density_g_cm3"].notna().all() and once["density_g_cm3_low"].isna().all()
    assert any("shows no scatter" in note for note in once.attrs["notes"])

    samples = program.table("study", "run", "more.toml", "--output", "out")
    assert list(samples["formula"]) == 3 * list(designs["formula"])
    assert samples["temperature_K"].nunique() == samples["cooling_rate_K_per_s"].nunique() == 1
    alloys = program.table("study", "report", "out").set_index("formula")
    for column in ["flow_stress_GPa", "density_g_cm3", "five_fold_symmetry"]:
        values = samples.query("status == 'done'").groupby("formula", sort=False)[column]
        low, high = stats.t.interval(0.9, values.count() - 1, values.mean(), values.sem())
        expected = np.transpose([values.mean(), values.std(), low, high])
        found = alloys[[column + end for end in ["", "_sd", "_low", "_high"]]]
        assert found.to_numpy() == pytest.approx(expected, nan_ok=True)
    glasses = [f"out/samples/{number:04}/quench/final.data" for number in (2, 5, 8)]
    icosahedra = pd.concat(map(gf.structure, glasses))["icosahedral_fraction"]
    assert alloys["icosahedral_fraction"].iloc[1] == pytest.approx(icosahedra.mean())

    page = Path("out/report.html").read_text()
    for title in ["strain, by alloy", "distribution, by alloy", "Voronoi cells, by alloy"]:
        assert title in page
    assert "rank correlation" not in page
