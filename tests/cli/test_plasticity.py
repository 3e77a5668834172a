import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

PREDICTORS = ["Cu_at_percent", "temperature_K", "youngs_modulus_GPa", "poisson_ratio"]
RESPONSES = [
    "yield_strength_GPa",
    "resilience_GJ_m3",
    "uts_GPa",
    "flow_stress_GPa",
    "drop_stress_GPa",
    "toughness_GJ_m3",
]
GLASS = [
    "plasticity",
    "--cu",
    "50",
    "--temperature",
    "200",
    "--youngs-modulus",
    "45",
    "--poisson-ratio",
    "0.42",
]


@pytest.fixture
def samples(root):
    return pd.read_csv(root / "studies/cu-zr/samples.csv")


def changed(option, value):
    words = GLASS.copy()
    words[words.index(option) + 1] = value
    return words


def test_the_bundled_model_is_the_plane_through_the_committed_samples(program, samples):
    row = program.table(*GLASS).iloc[0]
    assert (row["domain"], row["source"]) == ("inside", "simulation")
    for response in RESPONSES:
        known = samples.dropna(subset=[response, *PREDICTORS])
        design = np.column_stack([np.ones(len(known)), known[PREDICTORS]])
        plane = np.linalg.lstsq(design, known[response], rcond=None)[0]
        scatter = np.std(known[response] - design @ plane)
        # A penalty may move the plane, but by much less than the samples scatter.
        assert row[response] == pytest.approx(plane @ [1, 50, 200, 45, 0.42], abs=scatter / 2)
        width = row[f"{response}_high"] - row[f"{response}_low"]
        assert width == pytest.approx(2 * 1.66 * scatter, rel=0.15)


def test_the_intervals_cover_samples_that_the_model_never_saw(program, root):
    covered = []
    for _, sample in pd.read_csv(root / "studies/cu-zr/repeats.csv").iterrows():
        values = ",".join(f"{name}={sample[name]}" for name in PREDICTORS)
        row = program.table("plasticity", "--value", values).iloc[0]
        covered += [row[f"{r}_low"] <= sample[r] <= row[f"{r}_high"] for r in RESPONSES]
    assert np.mean(covered) >= 0.75


def test_the_study_file_gives_the_committed_conditions(program, root, samples):
    text = (root / "studies/cu-zr/study.toml").read_text()
    Path("study.toml").write_text(text.replace("sheng-zr-cu", "zhou2004"))
    planned = program.table("study", "run", "study.toml", "--dry-run")
    columns = ["seed", "atoms", "temperature_K", "cooling_rate_K_per_s", "strain_rate_per_s"]
    pd.testing.assert_frame_equal(planned[columns], samples[columns])


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (changed("--youngs-modulus", 85), "youngs_modulus_GPa is 85"),
        (changed("--temperature", 600), "temperature_K is 600"),
        (changed("--cu", 0.5), "Cu_at_percent is 0.5"),
        (["plasticity", "--formula", "Cu46Zr46Al8", *GLASS[3:]], "not Al-Cu-Zr"),
        ([*GLASS, "--value", "cooling_rate_K_per_s=1e6"], "cooling_rate_K_per_s is 1e+06"),
    ],
)
def test_inputs_beyond_the_study_are_flagged(program, words, reason):
    done = program.run(*words, "--format", "json")
    assert json.loads(done.stdout)[0]["domain"] == "outside"
    assert reason in done.stderr
    assert "simulated glasses" in done.stderr and "2e+09/s" in done.stderr


def test_missing_and_impossible_inputs_are_refused(program, root):
    assert "--youngs-modulus, --poisson-ratio" in program.refused(*GLASS[:5])
    assert "youngs-modulus" in program.refused(*changed("--youngs-modulus", 55000))
    assert "no column 'speed'" in program.refused(*GLASS, "--value", "speed=1")
    assert "taken from the sample" in program.refused(*GLASS, root / "examples/glass.data")
    Path("other.json").write_text("{}")
    assert "other.json" in program.refused(*GLASS, "--model", "other.json")


def test_a_model_of_any_table_is_used_as_it_was_fitted(program):
    x = np.linspace(0, 1, 30)
    pd.DataFrame({"x": x, "y": 2 + 3 * x + 0.01 * (-1) ** np.arange(30)}).to_csv("t.csv")
    program.table("regress", "t.csv", "--predictors", "x", "--responses", "y", "--output", "m.json")
    assert "--value x=" in program.refused("plasticity", "--model", "m.json")
    row = program.table("plasticity", "--model", "m.json", "--value", "x=0.5").iloc[0]
    assert row["y_low"] < 3.5 < row["y_high"] < 3.53


def test_a_sample_is_measured_and_another_potential_is_flagged(program, root):
    words = ["plasticity", root / "examples/glass.data", "--potential", "zhou2004"]
    done = program.run(*words, "--format", "json")
    row = json.loads(done.stdout)[0]
    assert row["formula"] == "Cu50Zr50"
    assert row["temperature_K"] == pytest.approx(300, abs=20)
    assert 20 < row["youngs_modulus_GPa"] < 100 and 0.3 < row["poisson_ratio"] < 0.5
    assert row["domain"] == "outside"
    assert "potential is sheng-zr-cu, not zhou2004" in done.stderr
