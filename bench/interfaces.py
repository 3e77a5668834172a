"""Times batch work through the command line and through Python, at three sizes. One core.

    PYTHONPATH=build/python python bench/interfaces.py [--quick]

The command line is timed as a whole process that prints CSV, and Python as one call. Both read the
same file. Each size is ten times the one before. Needs GNU time, for the peak memory.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ase.io
import numpy as np
import pandas as pd

import glassforge

ROOT = Path(__file__).resolve().parent.parent
RANDOM = np.random.default_rng(1)
ELEMENTS = "Zr Cu Ni Al Ti Fe Co Nb Pd Mg La B".split()


def alloys(path: Path, count: int) -> None:
    picks = RANDOM.random((count, len(ELEMENTS))).argsort()[:, :4]
    shares = RANDOM.multinomial(96, RANDOM.dirichlet(np.ones(4), count)) + 1
    formulas = [
        "".join(f"{ELEMENTS[element]}{share}" for element, share in zip(row, amounts, strict=True))
        for row, amounts in zip(picks, shares, strict=True)
    ]
    pd.DataFrame({"formula": formulas}).to_csv(path, index=False)


def curve(path: Path, count: int) -> None:
    strain = np.linspace(0, 0.2, count)
    stress = 1.8 * np.tanh(60 * strain / 1.8) + RANDOM.normal(0, 0.03, count)
    pd.DataFrame({"strain": strain, "stress_GPa": stress}).to_csv(path, index=False)


def glass(path: Path, count: int) -> None:
    sample: Any = ase.io.read(ROOT / "examples/glass.data", format="lammps-data")
    copies = round(count / len(sample))
    tiles = (min(copies, 10), max(copies // 10, 1), 1)
    ase.io.write(path, sample.repeat(tiles), format="extxyz", columns=["symbols", "positions"])


# Command, its input and the smallest size of that, and its further options.
CASES: list[tuple[str, Callable[[Path, int], None], int, dict[str, Any]]] = [
    ("predict", alloys, 1000, {}),
    ("curve", curve, 10000, {}),
    ("structure", glass, 2016, {}),
    ("energy", glass, 2016, {"potential": "zhou2004"}),
]


def compare(command: str, path: Path, options: dict[str, Any]) -> dict[str, float]:
    options = {**options, "threads": 1}
    positional = [] if command == "predict" else [path]
    if not positional:
        options["input"] = path
    flags = [f"--{name}={value}" for name, value in options.items()]
    program = [str(ROOT / "build/glassforge"), command, *map(str, positional), *flags]

    started = time.perf_counter()
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *program, "--format=csv"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    between = time.perf_counter()
    getattr(glassforge, command)(*positional, **options, quiet=True)
    return {
        "command line, s": between - started,
        "Python, s": time.perf_counter() - between,
        "peak, MB": int(done.stderr.split()[-1]) / 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the largest size")
    factors = (1, 10) if parser.parse_args().quick else (1, 10, 100)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for command, write, smallest, options in CASES:
            for size in (smallest * factor for factor in factors):
                path = (
                    Path(scratch) / f"{write.__name__}{size}.{'xyz' if write is glass else 'csv'}"
                )
                if not path.exists():
                    write(path, size)
                rows.append({"command": command, "size": size, **compare(command, path, options)})
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.3g}".format))


if __name__ == "__main__":
    main()
