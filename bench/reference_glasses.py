"""Whole quenches and pulls beside the same runs made in LAMMPS.

The data folder holds reference/ (the LAMMPS runs) and data/potentials/ZrCu.lammps.eam.
One sample takes about a minute of one core.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

# Cu %, K, and the density and energy of the LAMMPS glass.
REFERENCES = {
    "cu50_300": (50, 300, 7.31, -4.938),
    "cu36_300": (36, 300, 7.03, -5.302),
    "cu64_50": (64, 50, 7.69, -4.584),
}


def mechanics(strain: np.ndarray, stress: np.ndarray, lateral: np.ndarray) -> dict[str, float]:
    """Plain fits, so that both codes' curves are read in one way."""
    elastic = strain < 0.015
    return {
        "E_GPa": np.polyfit(strain[elastic], stress[elastic], 1)[0],
        "poisson_ratio": -np.polyfit(strain[elastic], lateral[elastic], 1)[0],
        "ultimate_GPa": stress.max(),
        "flow_GPa": stress[strain > 0.15].mean(),
        "toughness_GJ_m3": float(np.sum(np.diff(strain) * (stress[1:] + stress[:-1]) / 2)),
    }


def lammps_figures(data: Path, name: str) -> dict[str, float]:
    _, strain, stress, ly, lz = np.loadtxt(data / "reference" / f"{name}.avetime").T
    lateral = (ly / ly[0] + lz / lz[0]) / 2 - 1
    density, energy = REFERENCES[name][2:]
    return {"density_g_cm3": density, "energy_eV": energy} | mechanics(strain, stress, lateral)


def our_figures(program: Path, data: Path, name: str, seed: int, work: Path) -> dict[str, float]:
    copper, temperature = REFERENCES[name][:2]
    glass, pulled = work / f"{name}-{seed}", work / f"{name}-{seed}-pull"
    common = f"--temperature {temperature} --seed {seed} --threads 1 --timestep 2".split()
    common += ["--potential", str(data / "data/potentials/ZrCu.lammps.eam")]
    quench = (
        f"quench Cu{copper}Zr{100 - copper} --atoms 2016 --shape 16,9,7 --melt-temperature 2500 "
        "--melt-time 20 --cooling-rate 1e13 --cool-to 50 --relax-time 20"
    ).split()
    pull = ["pull", str(glass / "final.data"), "--strain-rate", "1e9", "--max-strain", "0.2"]
    for command, folder in ((quench, glass), (pull, pulled)):
        subprocess.run(
            [program, *command, *common, "--output", folder], check=True, capture_output=True
        )
    results = json.loads((glass / "run.json").read_text())["results"]
    curve = pd.read_csv(pulled / "curve.csv")
    lateral = (curve.lateral_strain_1 + curve.lateral_strain_2) / 2
    return {
        "density_g_cm3": results["density_g_cm3"],
        "energy_eV": results["potential_energy_eV_per_atom"],
        **mechanics(curve.strain.to_numpy(), curve.stress_GPa.to_numpy(), lateral.to_numpy()),
        "Tg_K": results["Tg_K"],
        "Tg_from_volume_K": results["Tg_from_volume_K"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parents[1] / "build/glassforge"
    )
    parser.add_argument("--all", action="store_true", help="all three glasses, not Cu50Zr50 alone")
    parser.add_argument("--seeds", type=int, default=1, help="our samples of each glass")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the runs, to resume them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = options.keep or Path(scratch)
        for name in list(REFERENCES)[: 3 if options.all else 1]:
            ours = pd.DataFrame(
                our_figures(options.program, options.data, name, seed + 1, work)
                for seed in range(options.seeds)
            ).astype(float)
            lammps = pd.Series(lammps_figures(options.data, name))
            table = pd.DataFrame({"LAMMPS": lammps, "glassforge": ours.mean(), "sd": ours.std()})
            print(f"{name}, {options.seeds} seeds", flush=True)
            print(table.loc[ours.columns].round(4).to_string(na_rep=""), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
