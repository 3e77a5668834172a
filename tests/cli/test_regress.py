"""regress against scikit-learn, SciPy and pandas."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

PREDICTORS = ["cu", "T", "E", "nu"]
GIVEN = ["--predictors", ",".join(PREDICTORS)]
FIXED = ["--ridge-penalty", 3, "--lasso-penalty", 0.02]
PEERS = {
    "linear": LinearRegression(),
    "ridge": Ridge(alpha=3),
    "lasso": Lasso(alpha=0.02, tol=1e-14, max_iter=10**6),
}


def glasses(rows=100, seed=0):
    random = np.random.default_rng(seed)
    cu = random.integers(36, 65, rows)
    temperature = random.uniform(50, 300, rows)
    modulus = 40 + 0.35 * cu - 0.02 * temperature + random.normal(0, 1.2, rows)
    nu = 0.4 - 0.001 * modulus + random.normal(0, 0.003, rows)
    uts = 0.04 * modulus - 0.002 * temperature + random.normal(0, 0.05, rows)
    return pd.DataFrame({"cu": cu, "T": temperature, "E": modulus, "nu": nu, "uts": uts})


def saved(frame):
    frame.to_csv("t.csv", index=False)
    return "t.csv"


def test_coefficients_and_fold_scores_match_scikit_learn(program):
    frame = glasses()
    command = ["regress", saved(frame), *GIVEN, "--responses", "uts", *FIXED]
    models = program.table(*command).set_index("method")
    folds = program.table(*command, "--table", "predictions").fold
    x, y = frame[PREDICTORS], frame.uts
    for method, peer in PEERS.items():
        pipeline = make_pipeline(StandardScaler(), peer).fit(x, y)
        slopes = pipeline[1].coef_ / pipeline[0].scale_
        ours = models.loc[method]
        assert [ours[f"coef_{name}"] for name in PREDICTORS] == pytest.approx(slopes, rel=1e-8)
        assert ours.intercept == pytest.approx(pipeline[1].intercept_ - slopes @ x.mean())
        scores = []
        for fold in range(1, 11):
            test = folds == fold
            predicted = pipeline.fit(x[~test], y[~test]).predict(x)
            rmse = mean_squared_error(y[test], predicted[test]) ** 0.5
            train = r2_score(y[~test], predicted[~test])
            scores.append([train, r2_score(y[test], predicted[test]), rmse])
        names = ["r2_train", "r2_test", "rmse_test"]
        assert list(ours[names]) == pytest.approx(np.mean(scores, axis=0))
        assert ours.r2_test_sd == pytest.approx(np.std(scores, axis=0, ddof=1)[1])


def test_penalised_methods_match_with_more_predictors_than_rows(program):
    random = np.random.default_rng(1)
    x = pd.DataFrame(random.normal(size=(30, 50))).add_prefix("x")
    y = 2 * x.x3 - x.x7 + random.normal(0, 0.1, 30)
    command = ["regress", saved(x.assign(y=y)), "--predictors", ",".join(x), "--responses", "y"]
    models = program.table(*command, *FIXED).set_index("method")
    assert list(models.index) == ["ridge", "lasso"]
    for method in models.index:
        pipeline = make_pipeline(StandardScaler(), PEERS[method]).fit(x, y)
        slopes = pipeline[1].coef_ / pipeline[0].scale_
        assert list(models.loc[method].filter(like="coef_")) == pytest.approx(slopes, abs=1e-8)
    assert "too few rows" in program.refused(*command, "--methods", "linear")


def test_statistics_and_spearman_with_ties_and_gaps(program):
    frame = glasses()
    frame.loc[[3, 50], "E"] = np.nan
    command = ["regress", saved(frame), "--responses", "uts", "--methods", "linear", "--table"]
    rho = program.table(*command, "correlations").set_index("column")
    assert rho.to_numpy() == pytest.approx(frame.corr("spearman").to_numpy())
    statistics = program.table(*command, "statistics").set_index("column")
    assert statistics.to_numpy() == pytest.approx(frame.describe().T.to_numpy())


def test_selection_drops_duplicates_and_weak_columns(program):
    frame = glasses()
    frame["E_again"] = frame.E**2
    frame["noise"] = np.random.default_rng(5).normal(size=100)
    command = ["regress", saved(frame), "--responses", "uts", "--table", "selection"]
    reasons = program.table(*command).set_index("predictor").reason
    assert reasons["E"] == reasons["T"] == "correlated"
    assert reasons["E_again"] == "duplicate of E"
    assert reasons["noise"] == "too weak"
    kept = program.table(*command, "--keep", "noise,E_again").set_index("predictor").kept
    assert list(kept[["noise", "E_again", "E"]]) == ["yes", "yes", "no"]


def test_the_best_ten_of_a_thousand_noise_columns_predict_nothing(program):
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.normal(size=(100, 1001)).round(4)).add_prefix("x")
    models = program.table("regress", saved(frame), "--responses", "x0", "--top", 10)
    assert len(models.filter(like="coef_").columns) == 10
    assert (models.r2_train > 0.2).all()
    assert (models.r2_test <= 0).all()


def test_gaussian_process_gains_only_where_the_truth_bends(program):
    frame = glasses()
    frame["bent"] = frame.uts + 0.4 * np.sin(frame["T"] / 30)
    models = program.table("regress", saved(frame), *GIVEN, "--responses", "uts,bent")
    r2 = models.set_index(["response", "method"]).r2_test
    assert r2["uts", "gaussian_process"] == pytest.approx(r2["uts", "linear"], abs=0.02)
    assert r2["bent", "gaussian_process"] > 0.9 > 0.7 > r2["bent", "linear"]


def test_lasso_path_runs_from_no_predictor_to_least_squares(program):
    command = ["regress", saved(glasses()), *GIVEN, "--responses", "uts"]
    path = program.table(*command, "--table", "lasso_path")
    assert list(path.surviving.iloc[[0, -1]]) == [0, 4]
    assert path.coef_E.iloc[-1] == pytest.approx(program.table(*command).coef_E[0], rel=0.01)


def test_rows_of_a_group_share_a_fold(program):
    frame = glasses().assign(batch=[f"b{row % 20}" for row in range(100)])
    command = ["regress", saved(frame), *GIVEN, "--responses", "uts", "--group", "batch"]
    folds = program.table(*command, "--table", "predictions").fold
    assert (folds.groupby(frame.batch).nunique() == 1).all()


def test_saved_intervals_cover_nine_in_ten_new_rows(program):
    command = ["regress", saved(glasses(400)), *GIVEN, "--responses", "uts", "--methods", "linear"]
    program.table(*command, "--output", "m.json")
    assert "--overwrite" in program.refused(*command, "--output", "m.json")
    with open("m.json") as file:
        (model,) = json.load(file)["responses"]
    new = glasses(4000, seed=9)
    errors = new.uts - new[PREDICTORS] @ model["coefficients"] - model["intercept"]
    assert (errors.abs() < model["margin"]).mean() == pytest.approx(0.9, abs=0.035)
    assert (model["minimum"][0], model["maximum"][0]) == (36, 64)


def test_constant_collinear_and_empty_cells_are_named(program):
    frame = glasses().assign(rate=1e9, zr=lambda f: 100 - f.cu)
    frame.loc[7, "T"] = np.nan
    command = ["regress", saved(frame), "--predictors", "cu,zr,T,rate", "--responses", "uts"]
    messages = program.run(*command, "--format", "csv").stderr
    assert "constant, and so left out as predictors: rate" in messages
    assert "collinear: zr" in messages
    assert "T in line 9" in messages
    complete = frame.dropna()
    peer = LinearRegression().fit(complete[["cu", "T"]], complete.uts)
    assert list(program.table(*command).loc[0, ["coef_cu", "coef_T"]]) == pytest.approx(peer.coef_)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (9, ["--responses", "uts"], "--folds 4"),
        (30, [], "--responses"),
        (30, ["--responses", "strength"], "no column 'strength'"),
        (30, ["--responses", "rate"], "'rate' is constant"),
        (30, ["--responses", "uts", "--predictors", "uts,E"], "both a predictor and a response"),
        (30, ["--responses", "uts", "--predictors", "name"], "t.csv:2: 'glass'"),
    ],
)
def test_refusals(program, rows, options, message):
    table = saved(glasses(rows).assign(rate=1e9, name="glass"))
    assert message in program.refused("regress", table, *options)


def test_threads_and_excel_give_the_same_answer(program):
    frame = glasses().round(6)
    frame.to_excel("t.xlsx", index=False, startrow=2, startcol=1)
    options = ["--responses", "uts", "--threads"]
    ours = program.table("regress", saved(frame), *options, 1)
    pd.testing.assert_frame_equal(ours, program.table("regress", "t.xlsx", *options, 2))
