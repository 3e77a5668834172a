"""The search beside pymoo's NSGA-II on the same model, and beside enumeration. One core.

    PYTHONPATH=build/python python bench/design_search.py [--quick]

NSGA-II runs with two encodings, and the better counts. Design then gets a tenth of that run's
processor time. Both look for alloys of 2 to 7 elements in steps of 1 at% that are inside the
domain, with p_glass of 0.7 or more. Hypervolumes are of the logarithms of the objectives, scaled
to the best front that either found.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.indicators.hv import HV
from pymoo.optimize import minimize
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

import glassforge

Array = NDArray[Any]
# In the order of Pettifor's scale, so that neighbouring genes are chemical relatives.
SYMBOLS = (
    "Li Sr Ca Yb Y Sc Tm Er Ho Dy Tb Gd Sm Nd Pr Ce La Zr Hf Ti Nb Ta V Mo W Cr Mn Fe Ru Co Ni Pt "
    "Pd Au Ag Cu Mg Zn Be Al Ga Sn Ge Si B P C"
)
ELEMENTS = SYMBOLS.split()
MOST = 7
POPULATION = 200
# Columns, with +1 to minimize and -1 to maximize.
PROBLEMS = [
    {"yield_strength_GPa": -1, "price_USD_kg": 1},
    {"yield_strength_GPa": -1, "youngs_modulus_GPa": 1},
    {"hardness_HV": -1, "density_g_cm3": 1, "Tl_K": 1},
]


def from_slots(genes: Array) -> Array:
    """Seven choices of an element, and seven weights of which the small count as none."""
    shares = np.zeros((len(genes), len(ELEMENTS)))
    chosen = np.minimum(genes[:, :MOST] * len(ELEMENTS), len(ELEMENTS) - 1).astype(int)
    weights = np.maximum(genes[:, MOST:] - 0.3, 1e-6) ** 2
    np.add.at(shares, (np.arange(len(genes))[:, None], chosen), weights)
    return shares


def from_weights(genes: Array) -> Array:
    """A weight for every element, of which the seven largest count."""
    eighth = np.sort(genes, axis=1)[:, -MOST - 1, None]
    return np.maximum(genes - eighth, 0) ** 2 + 1e-12


def formulas(shares: Array) -> list[str]:
    percents = np.floor(100 * shares / shares.sum(axis=1, keepdims=True)).astype(int)
    percents[np.arange(len(shares)), shares.argmax(axis=1)] += 100 - percents.sum(axis=1)
    return ["".join(f"{ELEMENTS[i]}{row[i]}" for i in row.nonzero()[0]) for row in percents]


def costs(table: pd.DataFrame, objectives: dict[str, int]) -> Array:
    return np.column_stack([sign * np.log(table[name]) for name, sign in objectives.items()])


class AlloyProblem(Problem):  # type: ignore[misc]
    def __init__(
        self, objectives: dict[str, int], genes: int, decode: Callable[[Array], Array]
    ) -> None:
        super().__init__(n_var=genes, n_obj=len(objectives), n_ieq_constr=3, xl=0, xu=1)
        self.objectives, self.decode = objectives, decode
        self.feasible: list[Array] = []

    def _evaluate(self, genes: Array, out: dict[str, Array], *_: Any, **__: Any) -> None:
        alloys = formulas(self.decode(genes))
        table = glassforge.predict(alloys, properties=list(self.objectives), threads=1, quiet=True)
        beyond = table.domain.map({"inside": 0.0, "edge": 0.5, "outside": 1.0})
        out["F"] = costs(table, self.objectives)
        out["G"] = np.column_stack([0.7 - table.p_glass, beyond, table.guessed.notna()])
        self.feasible.append(out["F"][(out["G"] <= 0).all(axis=1)])


def non_dominated(points: Array) -> Array:
    points = np.unique(points, axis=0)
    return np.asarray(points[NonDominatedSorting().do(points, only_non_dominated_front=True)])


def run_nsga(problem: AlloyProblem, generations: int, seed: int) -> tuple[Array, float]:
    """The front of everything that it tried, not only of its last population."""
    start = time.process_time()
    minimize(problem, NSGA2(POPULATION), ("n_gen", generations), seed=seed, copy_algorithm=False)
    seconds = time.process_time() - start
    return non_dominated(np.vstack(problem.feasible)), seconds


def run_design(objectives: dict[str, int], evaluations: int, seed: int) -> tuple[Array, float]:
    start = time.process_time()
    table = glassforge.design(
        maximize=[name for name, sign in objectives.items() if sign < 0],
        minimize=[name for name, sign in objectives.items() if sign > 0],
        elements=ELEMENTS,
        caution=0,
        evaluations=evaluations,
        table="front",
        seed=seed,
        threads=1,
        quiet=True,
    )
    return costs(table, objectives), time.process_time() - start


def hypervolumes(fronts: list[Array]) -> list[float]:
    best = non_dominated(np.vstack(fronts))
    low, span = best.min(axis=0), np.ptp(best, axis=0)
    measure = HV(ref_point=np.full(len(low), 1.1))
    whole = measure((best - low) / span)
    return [measure((front - low) / span) / whole if len(front) else 0 for front in fronts]


def race(objectives: dict[str, int], generations: int, seed: int) -> dict[str, object]:
    encodings = [(2 * MOST, from_slots), (len(ELEMENTS), from_weights)]
    rivals = [run_nsga(AlloyProblem(objectives, *way), generations, seed) for way in encodings]
    usual, usual_seconds = run_design(objectives, 100000, seed)
    volumes = hypervolumes([usual, *(front for front, _ in rivals)])[1:]
    rival, rival_seconds = rivals[int(np.argmax(volumes))]
    evaluations = 100000 * rival_seconds / 10 / usual_seconds
    seconds = np.inf
    while seconds > rival_seconds / 10 and evaluations > 1200:
        evaluations *= 0.85
        quick, seconds = run_design(objectives, int(evaluations), seed)
    volumes = hypervolumes([rival, quick, usual])
    return {
        "objectives": " ".join(name.split("_")[0] for name in objectives),
        "NSGA-II s": rival_seconds,
        "NSGA-II volume": volumes[0],
        "tenth s": seconds,
        "tenth volume": volumes[1],
        "default s": usual_seconds,
        "default volume": volumes[2],
    }


def exactness(seeds: int) -> None:
    """The search, held to a twentieth of a space, beside the enumeration of all of it."""
    spaces: list[dict[str, Any]] = [
        {"elements": "Fe,Co,B,Si,Nb", "range": "B=10:26", "step": 2, "maximize": "yield"},
        {"elements": "Zr,Cu,Al,Ag", "want": "E<=90", "maximize": "Dmax"},
    ]
    for space in spaces:
        exact = glassforge.design(**space, top=1, evaluations=200000, threads=1, quiet=True)
        assert "from all" in exact.attrs["notes"][0]
        found = [
            glassforge.design(**space, top=1, evaluations=7000, seed=seed, threads=1, quiet=True)
            for seed in range(seeds)
        ]
        hits = sum(table.formula[0] == exact.formula[0] for table in found)
        print(f"{space['elements']}: {exact.attrs['notes'][0]}")
        print(f"  A search of 7,000 found the optimum with {hits} of {seeds} seeds.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="not needed: the bundled model is used")
    parser.add_argument("--quick", action="store_true", help="one problem")
    parser.add_argument("--generations", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    start = time.process_time()
    glassforge.design(want=["E>=180", "yield>=3.5"], threads=1, quiet=True)
    print(f"design --want 'E>=180' --want 'yield>=3.5': {time.process_time() - start:.2f} s")
    problems = PROBLEMS[:1] if options.quick else PROBLEMS
    rows = [race(objectives, options.generations, options.seed) for objectives in problems]
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.3f}".format))
    exactness(2 if options.quick else 10)


if __name__ == "__main__":
    main()
