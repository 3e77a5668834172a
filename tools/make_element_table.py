"""Writes the element table of src/glassforge/core from three public packages.

    pip install mendeleev matminer pymatgen
    python tools/make_element_table.py

docs/compositions.md gives the source of each property and says how gaps are filled.
"""

import json
import math
import sqlite3
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import pandas as pd
from pymatgen.core import Element

LAST_ELEMENT = 96
OUTPUT = Path(__file__).resolve().parent.parent / "src/glassforge/core/chemistry"
MATMINER = Path(str(files("matminer"))) / "utils/data_files"
ELEMENTS = [Element.from_Z(number) for number in range(1, LAST_ELEMENT + 1)]
SYMBOLS = [element.symbol for element in ELEMENTS]
EV_PER_KJ_MOL = 0.01036427


def column(values: list) -> pd.Series:
    return pd.to_numeric(pd.Series(values, index=SYMBOLS), errors="coerce").astype(float)


def magpie(name: str) -> pd.Series:
    lines = (MATMINER / f"magpie_elementdata/{name}.table").read_text().splitlines()
    return column([line.strip() for line in lines[:LAST_ELEMENT]])


def pymatgen(name: str) -> pd.Series:
    return column([element.data.get(name) for element in ELEMENTS])


def mendeleev() -> pd.DataFrame:
    with sqlite3.connect(str(files("mendeleev") / "elements.db")) as database:
        return pd.read_sql("select * from elements", database).set_index("symbol").loc[SYMBOLS]


def moduli(miedema: pd.DataFrame) -> pd.DataFrame:
    """Handbook moduli, or those of the Miedema table where they are incomplete or contradicted."""
    handbook = pd.DataFrame(
        {
            "E": pymatgen("Youngs modulus"),
            "G": pymatgen("Rigidity modulus"),
            "K": pymatgen("Bulk modulus"),
        }
    )
    shear, bulk = miedema.shear_modulus, miedema.compressibility
    other = pd.DataFrame({"E": 9 * bulk * shear / (3 * bulk + shear), "G": shear, "K": bulk})
    isotropic = 9 * handbook.K * handbook.G / (3 * handbook.K + handbook.G)
    sound = (handbook.E / isotropic).between(0.7, 1.3) & (handbook.G / shear).between(0.6, 1.6)
    chosen = handbook.where(sound | other.G.isna(), other, axis=0)
    # With only a bulk modulus, Poisson's ratio is taken as a third: a neighbour can be far stiffer.
    chosen = chosen.fillna({"E": chosen.K, "G": 3 * chosen.K / 8})
    # Elements that boil below 400 K are given the softest value rather than a neighbour's.
    return chosen.mask(pymatgen("Boiling point") < 400, 1.0, axis=0)


def nearest(symbol: str, known: list[str]) -> str:
    """The most similar element on Pettifor's chemical scale."""
    place = Element(symbol).mendeleev_no
    return min(known, key=lambda other: abs(Element(other).mendeleev_no - place))


def fill_gaps(values: pd.Series) -> pd.Series:
    known = list(values.dropna().index)
    return values.fillna({s: values[nearest(s, known)] for s in SYMBOLS if s not in known})


def element_table() -> pd.DataFrame:
    """The columns are in the order of struct ElementData."""
    facts = mendeleev()
    miedema = pd.read_csv(MATMINER / "Miedema.csv").set_index("element").reindex(SYMBOLS)
    cohesive = pd.Series(json.loads((MATMINER / "cohesive_energies.json").read_text()))
    elastic = moduli(miedema)
    metallic_radius = pymatgen("Metallic radius").fillna(facts.metallic_radius_c12 / 100)
    atomic_radius = facts.atomic_radius / 100
    table = {
        "mass_amu": facts.atomic_weight,
        "covalent_radius_A": facts.covalent_radius_cordero / 100,
        "atomic_radius_A": atomic_radius,
        "metallic_radius_A": metallic_radius.fillna(atomic_radius),
        "packing_radius_A": (magpie("MiracleRadius") / 100).fillna(atomic_radius),
        "ionization_energy_eV": column([e.ionization_energy for e in ELEMENTS]),
        "electronegativity": pymatgen("X"),
        "thermal_conductivity_W_m_K": pymatgen("Thermal conductivity"),
        "specific_heat_J_g_K": facts.specific_heat_capacity.fillna(25 / facts.atomic_weight),
        "density_g_cm3": facts.density,
        "melting_point_K": pymatgen("Melting point"),
        "boiling_point_K": pymatgen("Boiling point").fillna(magpie("BoilingT")),
        "molar_volume_cm3": pymatgen("Molar volume"),
        "cohesive_energy_eV": cohesive.reindex(SYMBOLS).fillna(
            facts.heat_of_formation * EV_PER_KJ_MOL
        ),
        "youngs_modulus_GPa": elastic.E,
        "shear_modulus_GPa": elastic.G,
        "bulk_modulus_GPa": elastic.K,
        "miedema_phi_V": miedema.electronegativity,
        "miedema_density_cbrt": miedema.electron_density ** (1 / 3),
        "miedema_volume_cm3": miedema.molar_volume.fillna(pymatgen("Molar volume")),
        "price_USD_kg": facts.price_per_kg,
        "group": magpie("Column"),
        "period": facts.period,
        "mendeleev_number": pymatgen("Mendeleev no"),
        **{f"{shell}_electrons": magpie(f"N{shell}Valence") for shell in "spdf"},
    }
    return pd.DataFrame({name: fill_gaps(values) for name, values in table.items()})


def mixing_enthalpies() -> list[list[float]]:
    """Takeuchi and Inoue's table as a lower triangle; other elements borrow a similar one's row."""
    published = pd.read_csv(MATMINER / "MiedemaLiquidDeltaHf.tsv", sep=r"\s+")
    known = list(pd.read_csv(MATMINER / "Miedema.csv").element)
    # The file runs through the pairs in order. Some symbols are misspelt, so position decides.
    pairs = [(a, b) for index, a in enumerate(known) for b in known[:index]]
    written = list(zip(published.elem_A, published.elem_B, strict=True))
    agreeing = sum(pair == text for pair, text in zip(pairs, written, strict=True))
    assert agreeing > 0.9 * len(pairs), "the table of mixing enthalpies has changed its order"
    value = {frozenset(pair): h for pair, h in zip(pairs, published.delta_Hf, strict=True)}
    stand_in = [nearest(symbol, known) for symbol in SYMBOLS]
    return [
        [value.get(frozenset((a, b)), 0.0) for b in stand_in[: index + 1]]
        for index, a in enumerate(stand_in)
    ]


def numbers(values: list[float]) -> str:
    assert all(map(math.isfinite, values))
    return ", ".join(f"{value:.6g}" for value in values)


def main() -> None:
    packages = ", ".join(f"{p} {version(p)}" for p in ("mendeleev", "matminer", "pymatgen"))
    header = f"// Written by tools/make_element_table.py from {packages}.\n"
    table = element_table()
    rows = [f'{{"{symbol}", {numbers(list(row))}}},\n' for symbol, row in table.iterrows()]
    (OUTPUT / "element_data.inc").write_text(header + "".join(rows))
    triangle = zip(SYMBOLS, mixing_enthalpies(), strict=True)
    rows = [f"/* {symbol} */ {numbers(row)},\n" for symbol, row in triangle]
    (OUTPUT / "mixing_enthalpy.inc").write_text(header + "".join(rows))


if __name__ == "__main__":
    main()
