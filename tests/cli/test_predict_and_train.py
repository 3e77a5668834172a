"""predict, train and evaluate."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

E = "youngs_modulus_GPa"


@pytest.fixture
def example(root):
    return root / "examples" / "measurements.csv"


def test_predict_keeps_the_order_and_derives_what_follows(program):
    Path("in.csv").write_text("note,formula\na,Fe80B20\nb,CuZr\nc,Zr50Cu50\n")
    rows = program.table("predict", "--input", "in.csv")
    assert list(rows.formula) == ["Fe80B20", "Cu50Zr50", "Cu50Zr50"]
    assert (rows.loc[1].dropna() == rows.loc[2].dropna()).all()
    assert (rows[E + "_low"] < rows[E]).all() and (rows[E] < rows[E + "_high"]).all()
    strength = rows.yield_strength_GPa
    assert np.allclose(rows.elastic_limit_percent, 100 * strength / rows[E])
    assert np.allclose(rows.specific_strength_kNm_kg, 1000 * strength / rows.density_g_cm3)
    assert np.allclose(rows.supercooled_range_K, rows.Tx_K - rows.Tg_K)


def test_predict_chosen_properties(program):
    rows = program.table("predict", "Cu50Zr50", "--properties", "e,price")
    expected = f"formula {E} {E}_low {E}_high price_USD_kg p_glass p_bulk domain guessed"
    assert list(rows.columns) == expected.split()


def test_predict_weighs_out_any_alloy(program):
    # Zr 91.224 and B 10.81 g/mol.
    sheet = program.table("predict", "Zr99.9B0.1", "--charge-g", 20, "--table", "charge")
    assert sheet.weigh_out[0] == "Zr 19.998, B 0.0024"


def test_predict_says_what_is_not_known(program):
    done = program.run("predict", "Os50Tc50")
    assert "outside" in done.stdout and "not known" in done.stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "give a formula"),
        (["Zr50Mm50"], "Mm"),
        (["CuZr", "--properties", "colour"], "choose from E, yield"),
        (["CuZr", "--model", "absent.model"], "absent.model"),
        (["CuZr", "--model", "paper", "--properties", "Tg"], "cannot predict Tg"),
        (["CuZr", "--table", "nearest"], "data fetch"),
    ],
)
def test_predict_refuses(program, arguments, message):
    assert message in program.refused("predict", *arguments)


@pytest.mark.parametrize("name", ["format-1", "paper-1"])
def test_a_stored_model_still_predicts_what_it_did_when_saved(program, root, name):
    """Never renew these files: a change that fails here needs a new version of the format."""
    stored = root / "tests" / "data" / name
    then = pd.read_csv(f"{stored}.csv")
    now = program.table("predict", *then.formula, "--model", f"{stored}.model")
    pd.testing.assert_frame_equal(now[then.columns], then, rtol=2e-3, atol=1e-4, check_dtype=False)


def test_bad_model_files_are_refused(program, root):
    good = (root / "tests" / "data" / "format-1.model").read_bytes()
    for content, message in [
        (good[:-100], "checksum"),
        (good.replace(b"model 1\n", b"model 7\n", 1), "version 7"),
        (b"formula,E\n", "not a model"),
    ]:
        Path("bad.model").write_bytes(content)
        assert message in program.refused("predict", "CuZr", "--model", "bad.model")


def test_twenty_rows_of_one_property(program):
    copper = np.arange(30, 70, 2)
    rows = {"formula": [f"Cu{x}Zr{100 - x}" for x in copper], "E (MPa)": 1000 * (55 + 0.6 * copper)}
    pd.DataFrame(rows).to_csv("mine.csv", index=False)
    assert list(program.table("train", "mine.csv", "--output", "my.model").rows) == [20]
    result = program.table("predict", "Cu51Zr49", "Fe80B20", "--model", "my.model")
    assert result[E][0] == pytest.approx(85.6, rel=0.01)
    assert list(result.domain) == ["inside", "outside"]
    assert result[E + "_high"][1] / result[E + "_low"][1] > 3
    assert "p_glass" not in result and "Tg_K" not in result
    assert "--split random" in program.refused("evaluate", "mine.csv", "--split", "system")


def test_train_keeps_existing_files(program, example):
    Path("my.model").write_text("earlier")
    Path("bad.csv").write_text("formula,E\nCu50Zr50,85\nCu64Zr36,92\n")
    assert "--overwrite" in program.refused("train", example, "--output", "my.model")
    assert "too little" in program.refused(
        "train", "bad.csv", "--output", "my.model", "--overwrite"
    )
    assert Path("my.model").read_text() == "earlier"


def test_simulations_are_not_pooled_with_measurements(program, example):
    pd.read_csv(example).assign(source="simulation").to_csv("md.csv", index=False)
    for other in (example, "--with-public"):
        assert "simulat" in program.refused("train", "md.csv", other, "--output", "my.model")
    assert program.run("train", "md.csv", "--output", "my.model").returncode == 0


def test_evaluate_agrees_with_scikit_learn(program, example):
    options = ("evaluate", example, "--split", "system", "--folds", 3)
    held = program.table(*options, "--table", "predictions").dropna(subset=E + "_measured")
    errors = program.table(*options).set_index("property").loc[E]
    truth, predicted = held[E + "_measured"], held[E]
    assert errors.mre_percent == pytest.approx(
        100 * metrics.mean_absolute_percentage_error(truth, predicted)
    )
    assert errors.mae == pytest.approx(metrics.mean_absolute_error(truth, predicted))
    assert errors.rmse == pytest.approx(metrics.mean_squared_error(truth, predicted) ** 0.5)
    assert errors.r2 == pytest.approx(metrics.r2_score(truth, predicted))
    covered = truth.between(held[E + "_low"], held[E + "_high"])
    assert errors.coverage_percent == pytest.approx(100 * covered.mean())
    systems = held.formula.str.findall("[A-Z][a-z]?").map(frozenset)
    assert (held.fold.groupby(systems, sort=False).nunique() == 1).all()


def test_evaluate_finds_no_skill_in_noise(program, example):
    rows = pd.read_csv(example)[["formula"]]
    rows[E] = np.random.default_rng(0).uniform(70, 110, len(rows))
    pd.concat([rows, rows]).to_csv("noise.csv", index=False)
    assert program.table("evaluate", "noise.csv", "--folds", 3).r2[0] < 0.1


def test_evaluate_says_that_its_folds_leave_too_little(program, example):
    pd.read_csv(example).head(6).to_csv("six.csv", index=False)
    assert "holds out 2 of the 6 alloys" in program.refused("evaluate", "six.csv")
    assert program.table("evaluate", "six.csv", "--folds", 6).rows[0] == 6


def test_the_papers_method_reports_both_errors(program, example):
    errors = program.table("evaluate", example, "--method", "paper", "--cycles", 200)
    assert list(errors.property) == [E, "yield_strength_GPa"]
    assert (errors.mre_percent < 15).all() and (errors.mre_stopping_percent < 15).all()


def test_nearest_measurements_and_the_lab_loop(program, shared):
    program.table("data", "fetch", "--from", shared / "data")
    nearest = program.table("predict", "Zr55Cu30Al10Ni5", "--table", "nearest")
    assert nearest.nearest_measured[0] == "Zr55Cu30Al10Ni5" and "doi:" in nearest.sources[0]
    assert nearest.distance_at_percent.is_monotonic_increasing
    for count in (0, 1):
        shown = program.run("predict", "CuZr", "--nearest", count).stdout
        assert "p_glass" in shown and shown.count("nearest_measured") == count

    measured = [f"Hf{60 - x}Co{32 + x}Ga8" for x in (0, 3, 6, 9, 12)]
    rows = program.table("predict", *measured)[["formula", E]]
    stiff, failed = rows.assign(**{E: 1.25 * rows[E]}), rows[["formula"]].assign(glass="crystal")
    pd.concat([stiff, failed]).to_csv("mine.csv", index=False)
    program.table("train", "mine.csv", "--with-public", "--output", "my.model")
    asked = ("predict", "Hf55Co37Ga8", "Mg65Cu25Y10")
    before, after = program.table(*asked), program.table(*asked, "--model", "my.model")
    assert list(after[E] / before[E]) == pytest.approx([1.25, 1], abs=0.07)
    assert before.p_glass[0] > 0.5 > after.p_glass[0]
    assert before.domain[0] != "inside" and after.domain[0] == "inside"
