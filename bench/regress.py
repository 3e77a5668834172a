"""Times `glassforge regress` against scikit-learn on the plasticity paper's cross-validation.

    python bench/regress.py [--quick]

Four predictors, six responses, three methods and ten folds, on one core. glassforge is timed as a
whole command; scikit-learn on arrays that are already in memory. Each time is the best of three.
"""

import argparse
import io
import subprocess
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.linear_model import Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

PREDICTORS = [f"x{i}" for i in range(4)]
RESPONSES = [f"y{i}" for i in range(6)]
PENALTIES: dict[str, tuple[list[str], list[BaseEstimator]]] = {
    "fixed": (["--ridge-penalty", "1", "--lasso-penalty", "0.05"], [Ridge(1), Lasso(0.05)]),
    "tuned": ([], [RidgeCV(np.logspace(-4, 4, 33)), LassoCV(cv=5)]),
}


def samples(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 4)) + random.normal(size=(rows, 1))
    y = x @ random.normal(size=(4, 6)) + random.normal(size=(rows, 6))
    return pd.DataFrame(np.c_[x, y].round(6), columns=PREDICTORS + RESPONSES)


def peer_r2(frame: pd.DataFrame, penalised: list[BaseEstimator]) -> float:
    scores = [
        cross_validate(
            make_pipeline(StandardScaler(), method),
            frame[PREDICTORS].to_numpy(),
            frame[response].to_numpy(),
            cv=KFold(10, shuffle=True, random_state=0),
            scoring=["r2", "neg_root_mean_squared_error"],
            return_train_score=True,
        )["test_r2"]
        for response in RESPONSES
        for method in [LinearRegression(), *penalised]
    ]
    return float(np.mean(scores))


def our_output(program: Path, table: Path, options: list[str]) -> str:
    columns = ["--predictors", ",".join(PREDICTORS), "--responses", ",".join(RESPONSES)]
    settings = ["--methods", "linear,ridge,lasso", "--threads", "1", "--format", "csv"]
    command = [str(program), "regress", str(table), *columns, *settings, *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="not needed: the tables are synthetic")
    parser.add_argument("--program", type=Path, default=Path("build/glassforge"))
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    print("  rows  penalties  glassforge s  scikit-learn s  ratio  mean test R2 of each")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for rows in [100] if arguments.quick else [100, 10_000]:
            frame, table = samples(rows), Path(folder) / "samples.csv"
            frame.to_csv(table, index=False)
            for name, (options, penalised) in PENALTIES.items():
                ours = partial(our_output, arguments.program, table, options)
                our_s = min(timeit.repeat(ours, number=1, repeat=3))
                our_r2 = pd.read_csv(io.StringIO(ours())).r2_test.mean()
                peer = partial(peer_r2, frame, penalised)
                their_r2 = peer()
                peer_s = min(timeit.repeat(peer, number=1, repeat=1 if arguments.quick else 3))
                print(
                    f"{rows:6}  {name:9}  {our_s:12.3f}  {peer_s:14.3f}  {peer_s / our_s:5.0f}"
                    f"  {our_r2:.3f} {their_r2:.3f}"
                )


if __name__ == "__main__":
    main()
