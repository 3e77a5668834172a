"""Times the default model beside matminer: prediction, a cold start and training.

    pip install matminer xgboost
    python bench/alloy_speed.py BENCHMARK_FOLDER [--quick] [--ten-times]

Needs build/bench_predict. matminer is timed on its Magpie features alone, without a model.
"""

import argparse
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from magpie_peer import magpie_features

BUILD = Path(__file__).resolve().parent.parent / "build"


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def ten_times(table: pd.DataFrame) -> pd.DataFrame:
    """Each alloy ten times, with its shares moved by a few percent."""
    random = np.random.default_rng(0)

    def moved(formula: str) -> str:
        parts = re.findall(r"([A-Z][a-z]?)([\d.]+)", formula)
        shares = np.array([float(share) for _, share in parts]) * random.lognormal(
            0, 0.05, len(parts)
        )
        shares *= 100 / shares.sum()
        return "".join(f"{part[0]}{share:.4f}" for part, share in zip(parts, shares, strict=True))

    large = pd.concat([table] * 10)
    return large.assign(formula=large.formula.map(moved))


def time_training(table: pd.DataFrame, program: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows, model = Path(scratch) / "rows.csv", Path(scratch) / "a.model"
        table.to_csv(rows, index=False)
        taken = seconds(program, "train", rows, "--output", model, "--threads", "2")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"training on {len(table):,} rows, two threads: {taken:.1f} s, {used.ru_maxrss >> 10} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--build", type=Path, default=BUILD)
    parser.add_argument("--quick", action="store_true", help="leave out training")
    parser.add_argument("--ten-times", action="store_true", help="also train on ten times the rows")
    args = parser.parse_args()
    table, program = pd.read_csv(args.folder / "alloys.csv"), args.build / "glassforge"

    formulas = list(table.formula.sample(500 if args.quick else 3000, random_state=0))
    magpie_features(formulas[:1])
    start = time.perf_counter()
    magpie_features(formulas)
    peer = len(formulas) / (time.perf_counter() - start)
    print(f"matminer's features: {peer:,.0f} alloys/s")
    command = [args.build / "bench_predict", *(["--quick"] if args.quick else [])]
    for line in subprocess.check_output(command, text=True).splitlines()[1:]:
        request, rate = line.rsplit(maxsplit=1)
        print(f"{request}: {float(rate):,.0f} alloys/s, {float(rate) / peer:.0f} times matminer")
    cold = np.median([seconds(program, "predict", "Zr55Cu30Al10Ni5") for _ in range(9)])
    print(f"one predict from a cold start: {1000 * cold:.0f} ms")
    if not args.quick:
        time_training(table, program)
    if args.ten_times:
        time_training(ten_times(table), program)


if __name__ == "__main__":
    main()
