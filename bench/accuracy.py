"""The default model against matminer's features in a forest or XGBoost, on the same folds.

    pip install matminer xgboost
    python bench/accuracy.py BENCHMARK_FOLDER [--folds 5] [--parts folds matbench extrapolation]

The folder holds alloys.csv, with random_fold and system_fold columns, and matbench_glass.csv.
glassforge is run as a user would, through `train` and `predict`. By default only the first fold
is tested; all five folds of all parts take about ten minutes of one core.
"""

import argparse
import io
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from magpie_peer import Peer

ROOT = Path(__file__).resolve().parent.parent
SPLITS = ("random", "system")


class Glassforge:
    def __init__(self, program: Path, folder: Path, threads: list[str]) -> None:
        self.program, self.folder, self.threads = program, folder, threads

    def run(self, *args: str | Path) -> str:
        command = [self.program, *args, *self.threads, "--format", "csv"]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def predict(self, train: pd.DataFrame, test: pd.DataFrame, basis: str = "at") -> pd.DataFrame:
        known, asked, model = (self.folder / name for name in ("known.csv", "asked.csv", "a.model"))
        train.to_csv(known, index=False)
        test[["formula"]].to_csv(asked, index=False)
        self.run("train", known, "--output", model, "--overwrite", "--basis", basis)
        text = self.run("predict", "--input", asked, "--model", model, "--basis", basis)
        return pd.read_csv(io.StringIO(text)).set_index(test.index)


def properties_of(table: pd.DataFrame) -> list[str]:
    return [c for c in table.columns if c not in ("formula", "glass") and not c.endswith("_fold")]


def error(name: str, measured: pd.Series, predicted: pd.Series) -> float:
    ratio = (predicted / measured).dropna()
    return float(
        np.abs(np.log10(ratio)).mean() if name == "Dmax_mm" else 100 * (ratio - 1).abs().mean()
    )


def outcomes(table: pd.DataFrame, ours: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A row for each held-out value."""
    parts = []
    for name in names:
        rows = ours.join(table[name].rename("measured")).dropna(subset="measured")
        low, high = rows[f"{name}_low"], rows[f"{name}_high"]
        miss = np.log(rows[name] / rows.measured).abs()
        columns = {
            "property": name,
            "domain": rows.domain,
            "coverage": 100 * rows.measured.between(low, high),
            "width": 100 * (high - low) / rows[name],
            "error": 100 * (rows[name] / rows.measured - 1).abs(),
            "error_over_mean": miss / miss.mean(),
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts)


def summarise(values: pd.DataFrame, by: str) -> pd.DataFrame:
    how = {"error": "mean", "error_over_mean": "mean", "coverage": "mean", "width": "median"}
    groups = values.groupby(by, sort=False)
    return groups.agg(how).assign(values=groups.size())


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format=lambda x: f'{x:.4g}')}", flush=True)


def show_glass(table: pd.DataFrame, ours: pd.DataFrame, peers: pd.DataFrame) -> None:
    rows = ours.join(table.glass).dropna(subset="glass")
    happened = rows.glass != "crystal"
    peer = min(((peers[m][rows.index] - happened) ** 2).mean() for m in peers)
    brier = ((rows.p_glass - happened) ** 2).mean()
    bins = (happened - rows.p_glass).groupby((10 * rows.p_glass).astype(int))
    print(f"Brier score {brier:.4f}, peer {peer:.4f};", end=" ")
    print(f"calibration error {bins.sum().abs().sum() / len(rows):.3f}")


def compare_on_folds(table: pd.DataFrame, program: Glassforge, folds: int) -> None:
    names, peer, ratios = properties_of(table), Peer(table), []
    for split in SPLITS:
        tests = [table[f"{split}_fold"] == fold for fold in range(folds)]
        ours = pd.concat(program.predict(table[~test], table[test]) for test in tests)
        values = outcomes(table, ours, names)
        result = summarise(values, "property")[["coverage", "width"]]
        for name in names:
            peers = pd.concat(peer.predict(name, test) for test in tests)
            result.loc[name, "ours"] = error(name, table[name], ours[name])
            result.loc[name, "peer"] = min(error(name, table[name], peers[m]) for m in peers)
        result["ratio"] = result.ours / result.peer
        ratios += list(result.ratio)
        show(f"{split} split: errors in % (Dmax: of log10), and 90% intervals in %", result)
        print(f"Pooled coverage {values.coverage.mean():.1f}%")
        log_errors = (table[names] / ours[names]).map(np.log)
        show("Mean error of the logarithm", log_errors.abs().mean().to_frame("error"))
        show("Rank correlations of the errors", log_errors.corr("spearman", min_periods=50))
        show_glass(table, ours, pd.concat(peer.predict("glass", test) for test in tests))
        show("By domain", summarise(values, "domain")[["values", "error_over_mean", "coverage"]])
    print(
        f"\nOur error over the peer's: geometric mean {np.exp(np.mean(np.log(ratios))):.3f},",
        end=" ",
    )
    print(f"worst {max(ratios):.3f}")


def run_matbench(path: Path, program: Glassforge, folds: int) -> None:
    table = pd.read_csv(path).rename(columns={"composition": "formula"})
    table["glass"] = np.where(table.gfa == 1, "ribbon", "crystal")
    scores = []
    for fold in range(folds):
        train, test = table[table.test_fold != fold], table[table.test_fold == fold]
        chance = program.predict(train[["formula", "glass"]], test, "ratio").p_glass
        scores.append(
            [
                ((chance >= threshold) == (test.gfa == 1)).groupby(test.gfa).mean().mean()
                for threshold in (0.5, train.gfa.mean())
            ]
        )
    half, prior = np.mean(scores, axis=0)
    print(
        f"\nmatbench_glass, balanced accuracy: {half:.4f} with glass called at p >= 0.5,", end=" "
    )
    print(f"{prior:.4f} at the training rows' share of glasses")


def extrapolate(table: pd.DataFrame, program: Glassforge, bases: int) -> None:
    names = properties_of(table)
    table = table[["formula", *names]].dropna(how="all", subset=names)
    shares = table.formula.map(lambda f: re.findall(r"([A-Z][a-z]?)([\d.]+)", f))
    base = shares.map(lambda parts: max(parts, key=lambda part: float(part[1]))[0])
    parts = []
    for element in base.value_counts().index[:bases]:
        ours = program.predict(table[base != element], table[base == element])
        parts.append(outcomes(table, ours, names).assign(base=element))
    values = pd.concat(parts)
    show("A base element left out", summarise(values, "base")[["values", "coverage", "width"]])
    show("By domain", summarise(values, "domain")[["values", "error_over_mean", "coverage"]])

    strength = table.yield_strength_GPa
    strongest = strength >= strength.quantile(0.9)
    ours = program.predict(table[~strongest], table[strongest])
    result = summarise(outcomes(table, ours, names), "property")
    show("The strongest tenth left out", result.drop(columns="error_over_mean"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--folds", type=int, default=1, choices=range(1, 6))
    parser.add_argument(
        "--parts", nargs="+", default=["folds"], choices=["folds", "matbench", "extrapolation"]
    )
    parser.add_argument("--threads")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "glassforge")
    args = parser.parse_args()
    table = pd.read_csv(args.folder / "alloys.csv")
    with tempfile.TemporaryDirectory() as scratch:
        threads = ["--threads", args.threads] if args.threads else []
        program = Glassforge(args.program, Path(scratch), threads)
        if "folds" in args.parts:
            compare_on_folds(table, program, args.folds)
        if "matbench" in args.parts:
            run_matbench(args.folder / "matbench_glass.csv", program, args.folds)
        if "extrapolation" in args.parts:
            extrapolate(table, program, args.folds)


if __name__ == "__main__":
    main()
