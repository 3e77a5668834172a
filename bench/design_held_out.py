"""How many of the top twenty really meet a request, among systems that training never saw.

    python bench/design_held_out.py DATA_FOLDER [--folds 5] [--quick]

Each fold trains without a fifth of the element systems, and ranks those of their alloys that have
every requested property measured. The peer is a random forest on matminer's Magpie features. It
and the paper's networks rank by the predicted margin of the tightest bound.
"""

import argparse
import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from matminer.featurizers.composition import ElementProperty
from pymatgen.core import Composition
from sklearn.ensemble import RandomForestRegressor

PROGRAM = Path(__file__).resolve().parent.parent / "build/glassforge"
TOP = 20
COLUMNS = {
    "E": "youngs_modulus_GPa",
    "yield": "yield_strength_GPa",
    "Tg": "Tg_K",
    "Tx": "Tx_K",
    "Tl": "Tl_K",
    "Dmax": "Dmax_mm",
}
# A name, +1 for a lower bound or -1 for an upper one, and the value.
Request = list[tuple[str, int, float]]
REQUESTS: list[Request] = [
    [("E", 1, 180), ("yield", 1, 3.5)],
    [("E", -1, 100), ("yield", 1, 1.7)],
    [("E", 1, 90), ("E", -1, 110)],
    [("yield", 1, 2)],
    [("Tg", 1, 700), ("Tl", -1, 1200)],
    [("Tg", -1, 680), ("Tx", 1, 720)],
    [("Dmax", 1, 5)],
    [("Dmax", 1, 3), ("Tg", 1, 700)],
]


def wants(request: Request) -> list[str]:
    return [f"{name}{'>=' if sign > 0 else '<='}{value:g}" for name, sign, value in request]


def margin(values: pd.DataFrame, request: Request) -> pd.Series:
    margins = [sign * np.log(values[COLUMNS[name]] / value) for name, sign, value in request]
    return pd.concat(margins, axis=1).min(axis=1, skipna=False)


def run(*arguments: object) -> pd.DataFrame:
    command = [str(word) for word in (PROGRAM, *arguments, "--format", "csv", "--threads", 1)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return pd.read_csv(io.StringIO(done.stdout))


def peer_predictions(
    train: pd.DataFrame, test: pd.DataFrame, features: pd.DataFrame
) -> pd.DataFrame:
    predictions = pd.DataFrame(index=test.index)
    for column in COLUMNS.values():
        known = train[column].dropna()
        forest = RandomForestRegressor(200, max_features=1 / 3, random_state=0)
        forest.fit(features.loc[known.index], np.log(known))
        predictions[column] = np.exp(forest.predict(features.loc[test.index]))
    return predictions


def score_fold(
    train: pd.DataFrame, test: pd.DataFrame, features: pd.DataFrame, folder: Path
) -> list[dict[str, object]]:
    rows, model, candidates = folder / "rows.csv", folder / "our.model", folder / "candidates.csv"
    train[["formula", "glass", *COLUMNS.values()]].to_csv(rows, index=False)
    run("train", rows, "--output", model, "--overwrite")
    run("train", rows, "--method", "paper", "--output", folder / "paper.model", "--overwrite")
    test[["formula"]].to_csv(candidates, index=False)
    paper = run("predict", "--input", candidates, "--model", folder / "paper.model")
    paper.index = test.index
    rivals = {"peer": peer_predictions(train, test, features), "paper": paper}

    scores = []
    for request in REQUESTS:
        truth = margin(test, request).dropna() >= 0
        by_formula = pd.Series(truth.to_numpy(), index=paper.formula[truth.index])
        test.loc[truth.index, ["formula"]].to_csv(candidates, index=False)
        command = ["design", "--input", candidates, "--model", model, "--top", TOP]
        command += [word for want in wants(request) for word in ("--want", want)]
        listed = run(*command)
        top = [*listed.formula, *run(*command, "--table", "closest").formula]
        score: dict[str, object] = {
            "request": " ".join(wants(request)),
            "alloys": len(truth),
            "at random": min(TOP, len(truth)) * truth.mean(),
            "at best": min(TOP, truth.sum()),
            "ours": by_formula[top].sum(),
        }
        for name, predicted in rivals.items():
            if all(COLUMNS[bound[0]] in predicted for bound in request):
                best = margin(predicted.loc[truth.index], request).nlargest(TOP)
                score[name] = truth[best.index].sum()
        score["listed"] = len(listed)
        score["promised"] = listed.p_success.sum()
        score["kept"] = by_formula[listed.formula].sum()
        scores.append(score)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds benchmark/alloys.csv")
    parser.add_argument("--folds", type=int, default=2, choices=range(1, 6))
    parser.add_argument("--quick", action="store_true", help="one fold")
    options = parser.parse_args()

    alloys = pd.read_csv(options.data / "benchmark/alloys.csv")
    measured = alloys.dropna(subset=list(COLUMNS.values()), how="all")
    magpie = ElementProperty.from_preset("magpie", impute_nan=True)
    features = pd.DataFrame(
        [magpie.featurize(Composition(formula)) for formula in measured.formula], measured.index
    )
    folds = sorted(alloys.system_fold.unique())[: 1 if options.quick else options.folds]
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        for fold in folds:
            train, test = alloys[alloys.system_fold != fold], measured[measured.system_fold == fold]
            scores += score_fold(train, test, features, Path(folder))
    table = pd.DataFrame(scores).groupby("request", sort=False).sum(min_count=1)
    table.loc["all"] = table.sum()
    print(f"Of the top {TOP}, so many really meet the request, summed over {len(folds)} folds.")
    print("Of those that design lists as meeting it, p_success promised so many, and so many did.")
    print(table.to_string(float_format="{:.0f}".format, na_rep="-"))


if __name__ == "__main__":
    main()
