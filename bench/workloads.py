"""A job of any size for each command, on inputs that are drawn afresh. See interfaces.py."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import ase.io
import numpy as np
import pandas as pd

import glassforge

ROOT = Path(__file__).resolve().parent.parent
RANDOM = np.random.default_rng(1)
ELEMENTS = "Zr Cu Ni Al Ti Fe Co Nb Pd Mg La B".split()
METALS = "Sc Ti V Cr Mn Fe Co Ga Ge Y Nb Mo Pd Ag In Sn Hf Ta W Pt".split()
GLASS = ROOT / "examples/glass.data"
ZHOU = {"potential": "zhou2004"}

STUDY = """format = 1
potential = "zhou2004"
samples = {samples}
composition = {{ Cu = [36, 64], Zr = "balance" }}
size = {{ atoms = 256 }}
quench = {{ cooling_rate_K_per_s = 5e14, melt_time_ps = 2, relax_time_ps = 1 }}
test = {{ temperature_K = [50, 300], strain_rate_per_s = 1e11, settle_time_ps = 1 }}
dynamics = {{ timestep_fs = 4 }}
"""


def random_formulas(count: int) -> pd.DataFrame:
    picks = RANDOM.random((count, len(ELEMENTS))).argsort()[:, :4]
    shares = RANDOM.multinomial(96, RANDOM.dirichlet(np.ones(4), count)) + 1
    formulas = [
        "".join(f"{ELEMENTS[element]}{share}" for element, share in zip(row, amounts, strict=True))
        for row, amounts in zip(picks, shares, strict=True)
    ]
    return pd.DataFrame({"formula": formulas})


def saved(table: pd.DataFrame, name: str) -> str:
    table.to_csv(name, index=False)
    return name


@cache
def alloys(count: int) -> str:
    return saved(random_formulas(count), f"alloys{count}.csv")


@cache
def measurements(count: int) -> str:
    """Predictions with noise stand in for measurements."""
    known = glassforge.predict(random_formulas(count), properties="E,yield", nearest=0, quiet=True)
    table = known[["formula"]].assign(
        youngs_modulus_GPa=known.youngs_modulus_GPa * RANDOM.lognormal(0, 0.03, count),
        yield_strength_GPa=known.yield_strength_GPa * RANDOM.lognormal(0, 0.05, count),
        glass=np.where(RANDOM.random(count) < known.p_glass, "ribbon", "crystal"),
    )
    return saved(table, f"measurements{count}.csv")


def curve(rows: int) -> str:
    strain = np.linspace(0, 0.2, rows)
    stress = 1.8 * np.tanh(60 * strain / 1.8) + RANDOM.normal(0, 0.03, rows)
    return saved(pd.DataFrame({"strain": strain, "stress_GPa": stress}), f"curve{rows}.csv")


def samples(rows: int) -> str:
    table = pd.DataFrame(RANDOM.normal(size=(rows, 10)), columns=list("abcdefghij"))
    return saved(table.assign(y=table.a + table.b + RANDOM.normal(0, 0.5, rows)), f"s{rows}.csv")


@cache
def glass(atoms: int, frames: int = 1) -> str:
    sample: Any = ase.io.read(GLASS, format="lammps-data")
    copies = round(atoms / len(sample))
    tiled = sample.repeat((min(copies, 10), min(max(copies // 10, 1), 10), max(copies // 100, 1)))
    name = f"glass{atoms}x{frames}.xyz"
    ase.io.write(name, [tiled] * frames, format="extxyz", columns=["symbols", "positions"])
    return name


def study_file(count: int) -> str:
    name = f"study{count}.toml"
    Path(name).write_text(STUDY.format(samples=count))
    return name


@cache
def finished_study(count: int) -> str:
    glassforge.study_run(study_file(count), output=f"study{count}", quiet=True)
    return f"study{count}"


@dataclass(frozen=True)
class Workload:
    command: str
    unit: str
    #: Small, large, and ten times that.
    sizes: tuple[int, ...]
    #: From a size to Python's keywords; "" holds the positional argument.
    arguments: Callable[[int], dict[str, Any]]


OUT = {"output": "out"}
SHORT_QUENCH = {"melt_time": 1, "cooling_rate": 5e15, "relax_time": 0.2}
SHORT_PULL = {"strain_rate": 1e11, "max_strain": 0.04, "relax_time": 0.1}
GLASS_SIZES = (2016, 20160, 201600)

WORKLOADS = [
    Workload("predict", "alloys", (10, 10_000, 100_000), lambda n: {"input": alloys(n)}),
    Workload(
        "design",
        "alloys tried",
        (1000, 30_000, 300_000),
        lambda n: {"want": "Tg>=700", "maximize": "yield", "minimize": "density", "evaluations": n},
    ),
    Workload(
        "map",
        "alloys",
        (231, 5151, 51_681),
        lambda n: {"": ["Ti", "Ni", "Nb"], "step": 100 / round((2 * n) ** 0.5 - 1.5)},
    ),
    Workload("screen", "alloys", (1000, 20_000, 200_000), lambda n: {"count": n}),
    Workload(
        "explain",
        "elements added",
        (1, 2, 20),
        lambda n: {"": "Zr55Cu30Al10Ni5", "add": ",".join(METALS[:n])},
    ),
    Workload("explain", "rows", (100, 500, 5000), lambda n: {"input": measurements(n)}),
    Workload("train", "rows", (100, 300, 3000), lambda n: {"": measurements(n), **OUT}),
    Workload("evaluate", "rows", (100, 300, 3000), lambda n: {"": measurements(n), "folds": 2}),
    Workload("energy", "atoms", GLASS_SIZES, lambda n: {"": glass(n), **ZHOU}),
    Workload(
        "md",
        "atoms",
        GLASS_SIZES,
        lambda n: {"": glass(n), "temperature": 300, "steps": 100, **ZHOU, **OUT},
    ),
    Workload(
        "quench",
        "atoms",
        (300, 1500, 15_000),
        lambda n: {"": "Cu64Zr36", "atoms": n, **SHORT_QUENCH, **ZHOU, **OUT},
    ),
    Workload(
        "pull",
        "atoms",
        (2016, 10_080, 100_800),
        lambda n: {"": glass(n), **SHORT_PULL, **ZHOU, **OUT},
    ),
    Workload("structure", "atoms", GLASS_SIZES, lambda n: {"": glass(n)}),
    Workload("structure", "frames", (2, 10, 100), lambda n: {"": glass(2016, n)}),
    Workload("curve", "rows", (1000, 100_000, 1_000_000), lambda n: {"": curve(n)}),
    Workload(
        "regress", "rows", (100, 10_000, 100_000), lambda n: {"": samples(n), "responses": "y"}
    ),
    Workload(
        "plasticity",
        "set of numbers",
        (1,),
        lambda _: {"cu": 50, "temperature": 300, "youngs_modulus": 45, "poisson_ratio": 0.41},
    ),
    Workload(
        "plasticity", "atoms", (2016, 20_160), lambda n: {"": glass(n), "temperature": 300, **ZHOU}
    ),
    Workload(
        "study init", "formulas", (10, 1000, 10_000), lambda n: {"": "out", "formulas": alloys(n)}
    ),
    Workload(
        "study run",
        "samples planned",
        (10, 10_000, 100_000),
        lambda n: {"": study_file(n), "dry_run": True},
    ),
    Workload("study run", "samples", (1, 4, 40), lambda n: {"": study_file(n), **OUT}),
    Workload("study status", "samples", (1, 4, 40), lambda n: {"": finished_study(n)}),
    Workload(
        "study report", "samples", (1, 4, 40), lambda n: {"": finished_study(n), "report": "out"}
    ),
]
